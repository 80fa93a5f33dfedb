/**
 * Breaks `text` into lines of at most `width` characters, with as many words on each as fit.
 * Words are separated by one space. A word longer than `width` starts a new line and is cut into pieces of
 * that width, of which the last is treated as an ordinary word. Text with no words gives no lines.
 */
export function wrap(text, width) {
  const words = text.split(/\s+/);
  const lines = [];
  let line = '';
  while (words.length > 0) {
    const longer = line === '' ? words[0] : `${line} ${words[0]}`;
    if (longer.length <= width) {
      line = longer;
      words.shift();
    } else if (line !== '') {
      lines.push(line);
      line = '';
    }
  }
  return [...lines, line];
}
