#!/bin/bash
set -euo pipefail
cat >editor.mjs <<'JS'
export class Editor {
  #text;
  #past = [];
  #future = [];
  #depth = 0;

  constructor(text = '') {
    this.#text = text;
  }

  get text() {
    return this.#text;
  }

  insert(at, text) {
    this.#splice(at, 0, text);
  }

  remove(at, length) {
    this.#splice(at, length, '');
  }

  replaceAll(from, to) {
    if (from === '') throw new RangeError('There is nothing to look for.');
    this.#splice(0, this.#text.length, this.#text.split(from).join(to));
  }

  group(fn) {
    const before = this.#text;
    this.#depth++;
    try {
      fn();
    } catch (error) {
      this.#text = before;
      throw error;
    } finally {
      this.#depth--;
    }
    if (this.#depth > 0 || this.#text === before) return;
    this.#past.push(before);
    this.#future = [];
  }

  undo() {
    return this.#move(this.#past, this.#future);
  }

  redo() {
    return this.#move(this.#future, this.#past);
  }

  #move(from, to) {
    if (from.length === 0) return false;
    to.push(this.#text);
    this.#text = from.pop();
    return true;
  }

  #splice(at, length, text) {
    if (at < 0 || at > this.#text.length) throw new RangeError(`Position ${at} is outside the text.`);
    this.group(() => (this.#text = this.#text.slice(0, at) + text + this.#text.slice(at + length)));
  }
}
JS
