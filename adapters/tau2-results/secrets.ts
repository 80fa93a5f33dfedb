/**
 * `llm_args` is never stored. A key in it can still turn up elsewhere in the file, as in a provider's error
 * message, so whatever in it could be a key is blanked in all that is stored.
 */
import { isObject } from '../../src/core/json.js';
import type { Info } from './format.js';

const SECRET_NAME = /key|token|secret|passw|auth|credential|cookie|signature/i;
/** Under an innocent name, ordinary settings such as `json_schema` or a date must stay as they are. */
const looksRandom = (word: string): boolean => word.length >= 16 || /^(sk|pk|hf|gsk|xai)[-_].{4}/.test(word);

function candidates(value: unknown, named: boolean): string[] {
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).flatMap(([key, child]) => candidates(child, named || SECRET_NAME.test(key)));
  }
  if (typeof value !== 'string') return [];
  const inUrl = [...value.matchAll(/(?:\/\/[^/:@]*:|(?:key|token|sig\w*)=)([^\s@&/]{8,})/gi)].map(
    (m) => m[1]!,
  );
  const words = value.split(/[\s:?&=@"',;]+/).filter((word) => !word.startsWith('//'));
  const isKey = (word: string): boolean =>
    named ? word.length >= 8 : looksRandom(word) && !/^[a-z]+([_.][a-z]+)+$/.test(word);
  return [...inUrl, ...words.filter(isKey)];
}

/** Gives a function that copies a JSON value without this file's secrets. */
export function makeRedactor({ agent_info, user_info }: Info): <T>(value: T) => T {
  const models = [agent_info.llm, user_info?.llm];
  const secrets = [...new Set(candidates([agent_info.llm_args, user_info?.llm_args], false))]
    .filter((secret) => !models.includes(secret))
    .sort((a, b) => b.length - a.length);
  if (secrets.length === 0) return (value) => value;

  const blank = (text: string): string => secrets.reduce((rest, s) => rest.replaceAll(s, '[redacted]'), text);
  const redact = (value: unknown): unknown => {
    if (typeof value === 'string') return blank(value);
    if (Array.isArray(value)) return value.map(redact);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, redact(child)]));
  };
  return <T>(value: T) => redact(value) as T;
}
