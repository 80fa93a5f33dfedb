/** Whether the transcript of a probe says what the model and the loop really did. Pure. */
import { callKey } from '../../analysis/score.js';
import { callsIn, textIn } from '../../model/request.js';
import type { Problem } from '../../records/check.js';
import { agentCallsOf } from '../../records/transcript.js';
import { sameJson, tryParse } from '../../util/json.js';
import type { Observation } from './observe.js';
import { BASIC, type Probe } from './probes.js';
import { error, warning } from './problem.js';

const TRACE_FIX =
  "Keep the tools' names, or send the model's id for each call: twoloop could not trace the calls to their answer.";

export function mismeasured(
  { episode: { transcript }, answer, afterwards }: Observation,
  probe: Probe,
): Problem[] {
  const asked = callsIn(answer ?? []);
  const text = textIn(answer ?? []);
  const agents = agentCallsOf(transcript);
  // By their arguments, since the model may know the tools by other names.
  const made = agents.filter((call) =>
    asked.some((own) => sameJson(tryParse(own.arguments), call.arguments)),
  );
  const found: Problem[] = [];

  const answered = afterwards.flat().some(({ role }) => role === 'tool');
  if (probe === BASIC && answered && agents.length === 0) {
    const message =
      'It gave the model a result for a call that never reached twoloop, and so counts for nothing.';
    found.push(
      error('call_unreported', message, "Make each tool's body a request to /call, or use TWOLOOP_MCP_URL."),
    );
  }
  if (asked.length === 0 || made.length === 0 || probe.times) return found;

  const turns = new Set(made.map(({ turn }) => turn).filter((turn) => !transcript[turn]?.continued));
  if (made.length === asked.length && turns.size > 1) {
    found.push(
      error('turn_split', `The calls of one answer were counted as ${turns.size} turns.`, TRACE_FIX),
    );
  }
  if (text && [...turns].every((turn) => transcript[turn]?.text === null)) {
    const spoken = transcript.some((turn) => turn.text?.includes(text));
    found.push(
      spoken
        ? warning(
            'text_spoken',
            'It said the text beside a call to the user, which costs a turn that the reference does not take.',
            'Pass on only the answers that have no calls.',
          )
        : error('text_dropped', 'The text beside a call was not counted as said.', TRACE_FIX),
    );
  }
  const succeeded = made.filter(({ result }) => result?.error === false);
  if (made.length > asked.length && new Set(succeeded.map(callKey)).size < succeeded.length) {
    const fix = 'Send each call once: by /call, by MCP or by /act. A write that is sent twice runs twice.';
    found.push(warning('call_repeated', 'It made a call twice that the model asked for once.', fix));
  }
  return found;
}
