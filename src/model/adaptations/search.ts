/** Looks for the adaptations that get one request through, one more at each refusal. */
import { canonical, type JsonObject } from '../../util/json.js';
import type { Adaptation } from './table.js';

export class AdaptationSearch<Prepared extends { body: JsonObject }> {
  /** Those that `current` was prepared with. */
  helping: Adaptation[] = [];
  current: Prepared;
  private readonly tried = new Set<string>();
  /** The refusal that the last of `helping` was meant to end. */
  private answering: string | undefined;

  constructor(private readonly prepare: (adaptations: readonly Adaptation[]) => Prepared) {
    this.current = prepare([]);
  }

  /** Takes back the last adaptation if the provider says the same in spite of it. */
  refused(words: string): void {
    this.tried.add(canonical(this.current.body));
    if (words === this.answering && !this.helping.at(-1)?.stays) {
      this.helping = this.helping.slice(0, -1);
      this.current = this.prepare(this.helping);
    }
    this.answering = undefined;
  }

  /** Adds the first of `candidates` that gives a body not yet sent. `false` when there is none. */
  advance(candidates: readonly Adaptation[], words?: string): boolean {
    this.tried.add(canonical(this.current.body));
    for (const candidate of candidates) {
      if (this.helping.includes(candidate)) continue;
      const helping = [...this.helping, candidate];
      const next = this.prepare(helping);
      if (this.tried.has(canonical(next.body))) continue;
      [this.helping, this.current, this.answering] = [helping, next, words];
      return true;
    }
    return false;
  }
}
