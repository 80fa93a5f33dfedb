export function satisfies(version, range) {
  return version === range.trim();
}
