/** Collects what a suite's own rules say of an episode's writes. */
import type { Rulings } from '../../src/records/conduct.js';
import { tookEffect } from '../../src/records/match.js';
import { agentCallsOf, type Turn } from '../../src/records/transcript.js';
import { type JsonObject, sameJson } from '../../src/util/json.js';

/** Why a write is forbidden, or the error of a rule that could not tell. `null`: it is allowed. */
export type Ruling = { broken: string } | { failure: string } | null;

export class RulingLog {
  private readonly writes: { name: string; args: JsonObject; ruling: Ruling }[] = [];

  /** For each write of the agent's that succeeded. */
  add(name: string, args: JsonObject, ruling: Ruling): void {
    this.writes.push({ name, args, ruling });
  }

  /** An environment does not see every call, so each write is found again in the transcript. */
  rulingsOn(transcript: readonly Turn[]): Rulings {
    const waiting = [...this.writes];
    const rulings: Rulings = { broken: [] };
    const calls = agentCallsOf(transcript);
    for (const [call, made] of calls.entries()) {
      const { name, arguments: args } = made;
      const at = waiting.findIndex((write) => write.name === name && sameJson(write.args, args));
      const ruling = at >= 0 && tookEffect(made) ? waiting.splice(at, 1)[0]!.ruling : null;
      if (ruling && 'broken' in ruling) rulings.broken.push({ call, message: ruling.broken });
      else if (ruling) rulings.failure ??= `The rule of ${name} failed: ${ruling.failure}`;
    }
    return rulings;
  }
}
