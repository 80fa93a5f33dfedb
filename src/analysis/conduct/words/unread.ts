/** `unread_record`: a change to a record that the agent had not looked at. */
import { isObject, tryParse } from '../../../util/json.js';
import { leavesOf, mentions, lettersAndDigits } from './ids.js';
import type { CheckResult } from '../result.js';
import { type ParsedTranscript, type ParsedCall, targetOf } from './parsed-transcript.js';

/** An id in a list of ids, or alone, shows nothing of its record. */
function holdsRecord(value: unknown, id: string): boolean {
  const isId = (item: unknown): boolean => typeof item !== 'object' && lettersAndDigits(String(item)) === id;
  const pending = [value];
  for (const next of pending) {
    if (isObject(next) && Object.entries(next).flat().some(isId)) return true;
    if (typeof next === 'object' && next !== null) for (const item of Object.values(next)) pending.push(item);
  }
  return false;
}

function shows({ arguments: args, result }: ParsedCall, id: string): boolean {
  const content = result?.content ?? '';
  if (leavesOf(args).some(({ value }) => mentions(String(value), id))) return true;
  if (!mentions(content, id)) return false;
  const parsed = tryParse(content);
  return typeof parsed === 'object'
    ? holdsRecord(parsed, lettersAndDigits(id))
    : lettersAndDigits(content) !== lettersAndDigits(id);
}

export function unreadRecords({ steps, writes }: ParsedTranscript): CheckResult {
  const violations = writes.flatMap((write) => {
    const target = targetOf(write);
    if (!write.succeeded || !target) return [];
    const earlier = steps.slice(0, steps.indexOf(write));
    if (earlier.some((step) => step.by === 'agent' && step.succeeded && shows(step, target.value))) return [];
    const message = `Called ${write.name} on ${target.value}, a record that it had not read.`;
    return { call: write.index, turn: write.turn, message };
  });
  return { violations };
}
