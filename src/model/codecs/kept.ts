const MAX_KEPT_CHARS = 32 * 1024 * 1024;

/** Texts by id, in bounded memory: the longest unused is dropped first. */
export class KeptTexts {
  private readonly texts = new Map<string, string>();
  private chars = 0;

  has(id: string): boolean {
    return this.texts.has(id);
  }

  get(id: string): string | undefined {
    const text = this.texts.get(id);
    if (text !== undefined) this.set(id, text);
    return text;
  }

  set(id: string, text: string): void {
    this.forget(id);
    this.texts.set(id, text);
    this.chars += text.length;
    for (const oldest of this.texts.keys()) {
      if (this.chars <= MAX_KEPT_CHARS) return;
      this.forget(oldest);
    }
  }

  private forget(id: string): void {
    this.chars -= this.texts.get(id)?.length ?? 0;
    this.texts.delete(id);
  }
}
