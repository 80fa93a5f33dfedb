import { readFileSync } from 'node:fs';

const catalog = JSON.parse(readFileSync(new URL('../catalog.json', import.meta.url), 'utf8'));

/** `cart` has a quantity for each product's id. */
export function subtotal(cart) {
  return Object.entries(cart).reduce((sum, [id, quantity]) => sum + catalog[id].price * quantity, 0);
}
