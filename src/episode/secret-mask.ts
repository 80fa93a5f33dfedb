/** Keeps known secrets from a model, and puts them back in its answers, so that the loop's work goes as it would. */
import type { ModelReply } from '../model/request.js';
import { isObject } from '../util/json.js';
import { Redactor } from '../util/secrets.js';

/** One episode's. Secrets are numbered as they first appear, so a model can name only one that it was sent. */
export class SecretMask {
  private readonly placeholders = new Map<string, string>();

  constructor(private readonly redactor: Redactor = new Redactor([])) {}

  /** Gives `value` itself when it holds no secret. */
  hide<T>(value: T): T {
    const { placeholders } = this;
    return this.redactor.value(value, (secret) => {
      if (!placeholders.has(secret)) placeholders.set(secret, `[redacted ${placeholders.size + 1}]`);
      return placeholders.get(secret)!;
    });
  }

  restore(reply: ModelReply): ModelReply {
    return this.placeholders.size === 0 ? reply : (this.restored(reply, '') as ModelReply);
  }

  private restored(value: unknown, key: string): unknown {
    if (Array.isArray(value)) return value.map((item) => this.restored(item, ''));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, this.restored(item, name)]),
      );
    if (typeof value !== 'string') return value;
    let text = value;
    // A call's arguments are JSON text, in every format that has them under this name.
    for (const [secret, placeholder] of this.placeholders)
      text = text.replaceAll(placeholder, () =>
        key === 'arguments' ? JSON.stringify(secret).slice(1, -1) : secret,
      );
    return text;
  }
}
