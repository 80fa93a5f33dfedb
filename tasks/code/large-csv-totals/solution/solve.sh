#!/bin/bash
set -euo pipefail
node - <<'JS'
const fs = require('node:fs');
const rows = fs.readFileSync('orders.csv', 'utf8').trim().split('\n').slice(1);
// Only the customer's name can hold a comma, so the other columns are counted from the ends.
const orders = new Map(rows.map((row) => [row.split(',')[0], row.split(',').slice(-3)]));
const totals = {};
for (const [region, status, cents] of orders.values()) {
  if (status === 'paid') totals[region.toLowerCase()] = (totals[region.toLowerCase()] ?? 0) + Number(cents);
}
fs.writeFileSync('totals.json', JSON.stringify(totals));
JS
