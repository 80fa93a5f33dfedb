import { isObject } from './json.js';

export const REDACTED = '[redacted]';
/** Shorter values, such as `none` or `EMPTY` for a local server, are ordinary words too. */
const MIN_LENGTH = 8;
const SECRET_WORD = '(?:key|token|secret|passw(?:or)?d|credentials?|auth(?:orization)?)';
const SECRET_NAME = new RegExp(`${SECRET_WORD}$|^${SECRET_WORD}[_-]|[_-]${SECRET_WORD}[_-]`, 'i');
const ASSIGNMENT = new RegExp(`(?:${SECRET_WORD}=|--[\\w-]*${SECRET_WORD}\\s+)["']?([^\\s"'&]+)`, 'gi');
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;

/** The secrets in some settings: values under a name such as `api_key`, `TOKEN=…` in a command, a URL's password. */
export function secretsIn(value: unknown, name: string = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, name));
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => secretsIn(item, key));
  if (typeof value !== 'string') return [];
  if (SECRET_NAME.test(name)) return [value, value.replace(/^(Bearer|Basic)\s+/i, '')];
  return [...value.matchAll(ASSIGNMENT), ...value.matchAll(URL_PASSWORD)].map((match) => match[1] ?? '');
}

/** Takes known secrets out of whatever is about to be stored or shown. */
export class Redactor {
  private readonly secrets: string[];

  constructor(secrets: readonly (string | undefined)[]) {
    const long = secrets.filter((secret): secret is string => (secret?.length ?? 0) >= MIN_LENGTH);
    this.secrets = [...new Set(long)].sort((a, b) => b.length - a.length);
  }

  text(text: string): string {
    return this.secrets.reduce((result, secret) => result.replaceAll(secret, REDACTED), text);
  }

  /** A JSON value with every string in it redacted. */
  value<T>(value: T): T {
    if (this.secrets.length === 0) return value;
    if (typeof value === 'string') return this.text(value) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.value(item)) as T;
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => [this.text(key), this.value(item)]);
    return Object.fromEntries(entries) as T;
  }
}
