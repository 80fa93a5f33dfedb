const pad = (number) => String(number).padStart(2, '0');

export function billingDates(start, count, months = 1) {
  const date = new Date(start);
  const dates = [];
  for (let i = 0; i < count; i++) {
    date.setMonth(date.getMonth() + months);
    dates.push(`${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`);
  }
  return dates;
}
