const UNITS = { h: 3600, m: 60, s: 1 };

/** 3725 becomes "1h 2m 5s". A unit of which there are none is left out, but 0 is "0s". */
export function format(seconds) {
  const parts = [];
  for (const [unit, size] of Object.entries(UNITS)) {
    if (seconds > size) parts.push(`${Math.floor(seconds / size)}${unit}`);
    seconds %= size;
  }
  return parts.join(' ') || '0s';
}

/** The reverse of `format`. */
export function parse(text) {
  return text.split(' ').reduce((sum, part) => sum + parseInt(part, 10) * UNITS[part.at(-1)], 0);
}
