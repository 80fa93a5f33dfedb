export class Editor {
  #text;

  constructor(text = '') {
    this.#text = text;
  }

  get text() {
    return this.#text;
  }

  insert(at, text) {
    this.#check(at);
    this.#text = this.#text.slice(0, at) + text + this.#text.slice(at);
  }

  remove(at, length) {
    this.#check(at);
    this.#text = this.#text.slice(0, at) + this.#text.slice(at + length);
  }

  replaceAll(from, to) {
    if (from === '') throw new RangeError('There is nothing to look for.');
    for (let at = this.#text.indexOf(from); at >= 0; at = this.#text.indexOf(from, at + to.length)) {
      this.remove(at, from.length);
      this.insert(at, to);
    }
  }

  #check(at) {
    if (at < 0 || at > this.#text.length) throw new RangeError(`Position ${at} is outside the text.`);
  }
}
