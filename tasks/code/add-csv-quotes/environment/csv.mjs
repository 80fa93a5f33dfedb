/** Returns the rows of `text`, each as an array of strings. */
export function parse(text) {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line) => line.split(','));
}
