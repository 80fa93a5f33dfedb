export function shipping(amount) {
  return amount >= 50 ? 0 : 4.9;
}
