const COUPONS = {
  TENTH: { percent: 10 },
  FIVER: { off: 5, minimum: 20 },
};

/** How much a coupon takes off `amount`. */
export function discount(amount, code) {
  const { percent, off = 0, minimum = 0 } = COUPONS[code] ?? {};
  if (amount < minimum) return 0;
  return percent ? (amount * percent) / 100 : off;
}
