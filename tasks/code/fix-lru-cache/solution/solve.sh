#!/bin/bash
set -euo pipefail
cat >cache.mjs <<'JS'
export class Cache {
  #entries = new Map();

  constructor(capacity, onEvict) {
    this.capacity = capacity;
    this.onEvict = onEvict;
  }

  get size() {
    return this.#entries.size;
  }

  has(key) {
    return this.#entries.has(key);
  }

  get(key) {
    const value = this.#entries.get(key);
    if (this.has(key)) this.set(key, value);
    return value;
  }

  set(key, value) {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.size <= this.capacity) return;
    const [oldest] = this.#entries;
    this.#entries.delete(oldest[0]);
    this.onEvict?.(...oldest);
  }
}
JS
