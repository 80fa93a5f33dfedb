import { subtotal } from './cart.mjs';
import { discount } from './coupons.mjs';
import { format } from './format.mjs';
import { shipping } from './shipping.mjs';

export function total(cart, { coupon, giftWrap } = {}) {
  const goods = subtotal(cart) - discount(subtotal(cart), coupon);
  return goods + shipping(goods) + (giftWrap ? 2 : 0);
}

export function receipt(cart, options) {
  const due = total(cart, options);
  // A loyalty point for each whole dollar.
  return `Total ${format(due)}, points ${Math.floor(due)}`;
}
