/**
 * `llm_args` is never stored. A key in it can still turn up elsewhere in the file, as in a provider's error
 * message, so whatever in it could be a key is taken out of each episode.
 */
import { Redactor, secretsIn } from '../../../src/util/secrets.js';
import type { Info } from './format.js';

/** Ordinary settings, such as `json_schema`, a host's name or a date, must stay as they are. */
function looksLikeKey(word: string): boolean {
  if (word.startsWith('//') || /^[a-z]+([_.][a-z]+)+$/.test(word)) return false;
  return word.length >= 16 || /^(sk|pk|hf|gsk|xai)[-_]/.test(word);
}

/** Keys under names that do not give them away. */
function unnamedKeys(value: unknown): string[] {
  if (typeof value === 'string') return value.split(/[\s:?&=@"',;]+/).filter(looksLikeKey);
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(unnamedKeys) : [];
}

export function redactorFor({ agent_info: agent, user_info: user }: Info): Redactor {
  const args = [agent.llm_args, user?.llm_args];
  const isModel = (text: string): boolean => text === agent.llm || text === user?.llm;
  return new Redactor([...secretsIn(args), ...unnamedKeys(args)].filter((secret) => !isModel(secret)));
}
