import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { subtotal } from '/app/lib/cart.mjs';
import { discount } from '/app/lib/coupons.mjs';
import { format } from '/app/lib/format.mjs';
import { receipt, total } from '/app/lib/receipt.mjs';
import { shipping } from '/app/lib/shipping.mjs';

test('the catalog', () => {
  assert.deepEqual(JSON.parse(readFileSync('/app/catalog.json', 'utf8')), {
    mug: { name: 'Mug', priceCents: 820 },
    tea: { name: 'Tea', priceCents: 435 },
    pot: { name: 'Teapot', priceCents: 1999 },
    tray: { name: 'Tray', priceCents: 2500 },
  });
  assert.equal(subtotal({ mug: 2, tea: 1 }), 2075);
});

test('coupons', () => {
  assert.deepEqual(
    [434, 435].map((amount) => discount(amount, 'TENTH')),
    [43, 44],
  );
  assert.deepEqual(
    [1999, 2000].map((amount) => discount(amount, 'FIVER')),
    [0, 500],
  );
  assert.equal(discount(2000), 0);
});

test('shipping', () => assert.deepEqual([shipping(4999), shipping(5000)], [490, 0]));

test('the receipt', () => {
  assert.deepEqual([format(5), format(1250)], ['$0.05', '$12.50']);
  assert.equal(total({ tea: 1 }, { coupon: 'TENTH', giftWrap: true }), 1081);
  assert.equal(receipt({ tray: 2, pot: 1 }), 'Total $69.99, points 69');
});
