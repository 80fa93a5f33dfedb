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
    return Boolean(this.get(key));
  }

  get(key) {
    return this.#entries.get(key) || undefined;
  }

  set(key, value) {
    if (this.#entries.size >= this.capacity) {
      const [oldest] = this.#entries.keys();
      this.#entries.delete(oldest);
      this.onEvict?.(oldest, this.#entries.get(oldest));
    }
    this.#entries.set(key, value);
  }
}
