/** What counts as a secret, and how one is taken out of text (docs/reference.md). */
import { isObject } from './json.js';

export const REDACTED = '[redacted]';
/** Either placeholder: the plain one, or one with a number. */
const PLACEHOLDER = /\[redacted(?: \d+)?\]/;
/** Shorter values, such as `none` or `EMPTY` for a local server, are ordinary words too. */
const MIN_LENGTH = 8;
const MAX_LENGTH = 4096;

const SECRET_WORD = '(?:key|token|secret|passw(?:or)?d|credentials?|auth(?:orization)?)';
const SECRET_NAME = new RegExp(`${SECRET_WORD}$|^${SECRET_WORD}[_-]|[_-]${SECRET_WORD}[_-]`, 'i');
/** A name that only says `key` may be a `SORT_KEY`. */
const CREDENTIAL_NAME =
  /^-*key\b|(api|access|private|subscription)[_-]?key|token|secret|passw|credential|auth/i;
const ASSIGNMENT = new RegExp(`([\\w-]*${SECRET_WORD}=|--[\\w-]*${SECRET_WORD}\\s+)["']?([^\\s"'&]+)`, 'gi');
const URL_PASSWORD = /(:\/\/)[^\s/:@]*:([^\s/@]+)@/g;
/** `X-Api-Key: …` or `"api_key": "…"`, and `Bearer …`. */
const FIELD = new RegExp(`([\\w-]*${SECRET_WORD})\\\\?["']?\\s*:\\s*\\\\?["']?(?!//)([^\\s"'\\\\,}]+)`, 'gi');
const SCHEME = /\b(Bearer|Basic|Authorization:\s*\w+)\s+([^\s"'\\]+)/gi;
const URL_TAIL = /\bhttps?:\/\/[^\s/?"']+([^\s"']*)/gi;

const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** One unbroken run of the characters that keys are made of, and no ordinary word, name or number. */
export function isKeyShaped(text: string): boolean {
  if (!/^[\w.~+/=%!@#$^&*-]{8,}$/.test(text) || !/[a-z]/i.test(text)) return false;
  return text.length >= 20 || /\d/.test(text);
}

/** A word or two, or a number. Such a secret may be in a conversation by chance, and mean something there. */
const isOrdinaryText = (text: string): boolean =>
  /^[\d-]+$/.test(text) || (text.length < 16 && /^[a-z]+([ _-][a-z]+)?$/i.test(text));

/** A key by its looks alone, with no name to give it away. A model's name, a date or a path is not. */
export function looksGenerated(text: string): boolean {
  if (!isKeyShaped(text) || /^[./~]/.test(text)) return false;
  if (/^(sk|pk|hf|gsk|xai|ghp)[-_]|^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text)) return true;
  const runs = text.match(/[a-z\d]{16,}/gi) ?? [];
  return runs.some((run) => run.length >= 32 || (/\d/.test(run) && /[a-z]/i.test(run)));
}

/** A value, and the name that marks it as a secret: empty where only its place or its looks do. */
type Marked = [name: string, value: string];

const matchesOf = (text: string, ...patterns: RegExp[]): Marked[] =>
  patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(([, name, value]): Marked => [name!, value!]),
  );

function markedByName(text: string, name: string): Marked[] {
  if (!isSecretName(name)) return matchesOf(text, ASSIGNMENT, URL_PASSWORD);
  return [text, text.replace(/^(Bearer|Basic)\s+/i, '')].map((value) => [name, value]);
}

function keysInUrl(tail: string): string[] {
  const [path = '', query = ''] = tail.split('?');
  const segments = path.split(/[/:]/);
  const inPath = segments.filter(
    (segment, at) =>
      looksGenerated(segment) ||
      (isKeyShaped(segment) && (isSecretName(segment) || isSecretName(segments[at - 1] ?? ''))),
  );
  const fields = query.split('&').filter((field) => !/^[\w-]*(version|model|deployment)=/i.test(field));
  return [...inPath, ...fields.map((field) => field.replace(/^[^=]*=/, '')).filter(isKeyShaped)];
}

function marked(text: string, name: string): Marked[] {
  const inUrls = [...text.matchAll(URL_TAIL)].flatMap(([, tail]) => keysInUrl(tail!));
  return [
    ...markedByName(text, name),
    ...matchesOf(text, FIELD, SCHEME),
    ...inUrls.map((key): Marked => ['', key]),
  ];
}

function collect(value: unknown, name: string): Marked[] {
  if (Array.isArray(value)) return value.flatMap((item) => collect(item, name));
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => collect(item, key));
  return typeof value === 'string' ? marked(value, name) : [];
}

/** Whatever in some settings may be a secret: by its name, or by its place in a command, a header or a URL. */
export function secretsIn(value: unknown): string[] {
  return collect(value, '').map(([, secret]) => secret);
}

/** Those of `secretsIn` that are surely no setting, so that another value changes no behaviour. */
export function credentialsIn(value: unknown): string[] {
  const isSure = ([name, secret]: Marked): boolean =>
    isKeyShaped(secret) || CREDENTIAL_NAME.test(name) || !/key/i.test(name);
  return collect(value, '').flatMap((found) => (isSure(found) ? [found[1]] : []));
}

/** The values of these variables that are secrets, by their names, their looks or what they hold. */
export function secretsOfVariables(variables: Record<string, string | undefined>): string[] {
  return Object.entries(variables).flatMap(([name, given = '']) => {
    const value = given.trim();
    return [...secretsIn({ [name]: value }), ...(looksGenerated(value) ? [value] : [])];
  });
}

/** Matches a character as it is, percent-encoded once or twice, or escaped for JSON. */
function spellingsOf(character: string): string {
  const anyCase = (hex: string): string =>
    hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const bytes = anyCase(Buffer.from(character).toString('hex').replace(/../g, '%(?:25)?$&'));
  if (/\w/.test(character)) return `(?:${character}|${bytes})`;
  const code = character.codePointAt(0)!.toString(16);
  const escaped = JSON.stringify(character)
    .slice(1, -1)
    .replace(/\W/g, (mark) => `\\u{${mark.codePointAt(0)!.toString(16)}}`);
  return `(?:\\\\?\\u{${code}}|${escaped}|${bytes}|\\\\u${anyCase(code.padStart(4, '0'))})`;
}

function decoded(secret: string): string {
  return secret.replace(/%([2-7][0-9a-f])/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
}

const patterns = new Map<string, RegExp>();

function patternOf(secret: string): RegExp {
  if (!patterns.has(secret))
    patterns.set(
      secret,
      new RegExp(Array.from(decoded(secret).slice(0, MAX_LENGTH), spellingsOf).join(''), 'gu'),
    );
  return patterns.get(secret)!;
}

/** Takes known secrets out of text, however they are spelled there. */
export class Redactor {
  /** Longest first. */
  readonly secrets: string[];
  private readonly keys: string[];
  /** No shorter text can hold one, however it is spelled. */
  private readonly shortest: number;

  /** `numbered`: each secret gets a placeholder of its own, so that texts that differed still do. */
  constructor(
    secrets: readonly (string | undefined)[],
    private readonly numbered: boolean = false,
  ) {
    const long = secrets.filter((secret): secret is string => (secret?.length ?? 0) >= MIN_LENGTH);
    this.secrets = [...new Set(long)]
      .filter((secret) => secret !== REDACTED)
      .sort((a, b) => b.length - a.length);
    this.keys = this.secrets.filter(isKeyShaped);
    const lengths = this.secrets.map((secret) => decoded(secret).length);
    this.shortest = Math.max(MIN_LENGTH, Math.min(MAX_LENGTH, ...lengths));
  }

  /** `rename` gives the placeholder of each secret that is found. */
  text(text: string, rename?: (secret: string) => string): string {
    if (text.length < this.shortest) return text;
    return this.secrets.reduce((result, secret, index) => {
      const placeholder = (): string =>
        rename?.(secret) ?? (this.numbered && index > 0 ? `[redacted ${index + 1}]` : REDACTED);
      return result.replaceAll(secret, placeholder).replace(patternOf(secret), placeholder);
    }, text);
  }

  /**
   * A JSON value with every string in it redacted. Its names lose only what is shaped like a key, as in a table of
   * sessions by token, since a word there may be its structure. What holds no secret is not copied.
   */
  value<T>(value: T, rename?: (secret: string) => string): T {
    if (this.secrets.length === 0) return value;
    if (typeof value === 'string') return this.text(value, rename) as T;
    if (typeof value !== 'object' || value === null) return value;
    if (!this.findsIn(value)) return value;
    const entries = Object.entries(value).map(([name, item]): [string, unknown] => [
      this.holdsKey(name) ? this.text(name, rename) : name,
      this.value(item, rename),
    ]);
    return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as T;
  }

  private holdsKey(name: string): boolean {
    return name.length >= this.shortest && this.keys.some((key) => name.includes(key));
  }

  /** Every request comes through here, and hardly any holds a secret, so it copies nothing. */
  private findsIn(value: unknown): boolean {
    if (typeof value === 'string') return this.text(value) !== value;
    if (Array.isArray(value)) return value.some((item) => this.findsIn(item));
    if (!isObject(value)) return false;
    for (const name in value) if (this.holdsKey(name) || this.findsIn(value[name])) return true;
    return false;
  }

  /** The same, for the secrets that `keep` accepts. */
  only(keep: (secret: string) => boolean, numbered: boolean = false): Redactor {
    return new Redactor(this.secrets.filter(keep), numbered);
  }
}

/** What a suite has `given` every loop to read, in its policy, tools or task, is no secret there. */
export function secretsNotIn(given: unknown, redactor: Redactor): Redactor {
  const text = redactor.secrets.length > 0 ? JSON.stringify(given) : '';
  return redactor.only((secret) => !text.includes(JSON.stringify(secret).slice(1, -1)));
}

/** The secrets that a conversation loses, on its way to a model and to the disk. No score is counted against them. */
export const conversationSecrets = (given: unknown, redactor: Redactor): Redactor =>
  secretsNotIn(given, redactor).only((secret) => !isOrdinaryText(secret), true);

/** A value without the secrets that `find` sees in it. Each string is judged alone, so no other setting matters. */
export function masked<T>(value: T, find: typeof secretsIn = secretsIn, name: string = ''): T {
  if (typeof value === 'string') return new Redactor(find({ [name]: value })).text(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => masked(item, find, name)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item, find, key)])) as T;
}

/** Whether redacting `text` could have given `stored`. */
export function fitsRedacted(stored: string, text: string): boolean {
  if (stored === text) return true;
  const [first = '', ...rest] = stored.split(PLACEHOLDER);
  if (rest.length === 0 || !text.startsWith(first)) return false;
  let at = first.length;
  return rest.every((piece, index) => {
    const next =
      index === rest.length - 1 ? text.length - piece.length : text.indexOf(piece, at + MIN_LENGTH);
    const gap = next - at;
    at = next + piece.length;
    return gap >= MIN_LENGTH && gap <= MAX_LENGTH && text.startsWith(piece, next);
  });
}
