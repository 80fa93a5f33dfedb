import assert from 'node:assert/strict';
import { test } from 'node:test';
import { billingDates } from '/app/billing.mjs';

for (const zone of ['UTC', 'America/Los_Angeles', 'Asia/Tokyo']) {
  test(zone, () => {
    process.env.TZ = zone;
    assert.deepEqual(billingDates('2023-01-31', 3), ['2023-02-28', '2023-03-31', '2023-04-30']);
    assert.deepEqual(billingDates('2023-11-01', 3), ['2023-12-01', '2024-01-01', '2024-02-01']);
    assert.deepEqual(billingDates('2023-11-30', 2, 3), ['2024-02-29', '2024-05-30']);
    assert.deepEqual(billingDates('2024-02-29', 2, 24), ['2026-02-28', '2028-02-29']);
    assert.deepEqual(billingDates('2024-05-05', 0), []);
  });
}
