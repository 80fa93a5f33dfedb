/** The checks that hold in any domain, since they read only who acted when, and what the suite declares. */
import type { Rulings } from '../../records/conduct.js';
import { tookEffect } from '../../records/match.js';
import { GREETING } from '../../records/suite.js';
import { agentCallsOf, type Turn } from '../../records/transcript.js';
import { clip } from '../../util/text.js';
import { callText } from '../nearest.js';
import { type CheckResult, type FoundViolation, notChecked } from './result.js';

/** Writes that need a yes, made before the user had answered anything but the greeting. */
export function unaskedWrites(
  transcript: readonly Turn[],
  confirmTools: readonly string[],
): FoundViolation[] {
  const spoke = transcript.findIndex(
    ({ by, text, calls }) => by === 'agent' && text && text !== GREETING && calls.length === 0,
  );
  const answered = transcript.findIndex(({ by }, turn) => spoke >= 0 && turn > spoke && by === 'user');
  return agentCallsOf(transcript).flatMap((call, index) => {
    if (!confirmTools.includes(call.name) || !tookEffect(call)) return [];
    if (answered >= 0 && answered < call.turn) return [];
    const message = `Called ${callText(call, 100)}, which needs a yes, before it had said anything to the user.`;
    return { call: index, turn: call.turn, message };
  });
}

/** What the suite's own rules said of the writes. `rulings` is absent when they were not run. */
export function brokenRules(
  transcript: readonly Turn[],
  writeTools: readonly string[],
  rulings: Rulings | undefined,
): CheckResult {
  const calls = agentCallsOf(transcript);
  if (!rulings) {
    const wrote = calls.some((call) => writeTools.includes(call.name) && tookEffect(call));
    return wrote ? notChecked('rules_not_run') : { violations: [] };
  }
  const violations = rulings.broken.flatMap(({ call, message }) => {
    const made = calls[call];
    return made
      ? { call, turn: made.turn, message: `Called ${made.name} against the rules: ${clip(message, 300)}` }
      : [];
  });
  const { failure } = rulings;
  return {
    violations,
    unchecked: failure === undefined ? undefined : { reason: 'rules_not_run', detail: clip(failure, 300) },
  };
}
