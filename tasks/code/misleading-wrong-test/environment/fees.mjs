/** The fee in cents for a book returned `daysLate` days after it was due. */
export function lateFee(daysLate, { child = false } = {}) {
  const fee = Math.max(0, daysLate - 3) * 25;
  return Math.min(1000, child ? Math.round(fee / 2) : fee);
}
