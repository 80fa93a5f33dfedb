#!/bin/bash
set -euo pipefail
cat >billing.mjs <<'JS'
export function billingDates(start, count, months = 1) {
  const [year, month, day] = start.split('-').map(Number);
  return Array.from({ length: count }, (_, i) => {
    const date = new Date(Date.UTC(year, month + (i + 1) * months, 0));
    date.setUTCDate(Math.min(day, date.getUTCDate()));
    return date.toISOString().slice(0, 10);
  });
}
JS
