/** Reads what a harness did in a probe, and says what is wrong. Pure. */
import { tryParse } from '../../util/json.js';
import { clip, counted } from '../../util/text.js';
import { MCP_PATH } from '../../episode/mcp.js';
import type { Served } from '../../episode/server.js';
import type { Problem } from '../../records/check.js';
import { isLost, isStop } from '../../records/episode.js';
import { callsOf } from '../../records/transcript.js';
import { callsIn, type ModelMessage, textIn } from '../../model/request.js';
import type { RequestedCall } from '../../records/suite.js';
import { mismeasured } from './measurement.js';
import type { Observation } from './observe.js';
import { BASIC, type Probe, REASONING } from './probes.js';
import { error, warning } from './problem.js';

const ROUTES_FIX =
  'Put /episode, /act, /call, /say and /choose after TWOLOOP_URL, and /chat/completions or /responses after OPENAI_BASE_URL.';
const REFUSAL_FIXES: Record<string, string> = {
  invalid_token: 'Read OPENAI_API_KEY when the harness starts, and send it on every route.',
  unknown_route: ROUTES_FIX,
  wrong_method: '/episode and /v1/models take GET, and the other routes POST.',
  invalid_json: 'Build the body with a JSON library, not by joining text.',
  empty_message:
    'The body of /act is the assistant message itself, with nothing around it. That of /say is {"content": TEXT}.',
  episode_over: 'Leave the loop when an answer of /act or /say has "done": true.',
};
const SHAPE_FIX =
  'Send the shapes in docs/loops.md. A call is {"id", "function": {"name", "arguments"}} in /act, and {"name", "arguments"} for /call.';

const ACTING = ['/act', '/call', '/say'];

const reached = (requests: Served[], ...paths: string[]): boolean =>
  requests.some(({ path, status }) => status === 200 && paths.includes(path.replace(/\/$/, '')));

/** A refusal that the harness got over is only a warning. */
function refusals({ requests, episode }: Observation, probe: Probe): Problem[] {
  const make = isLost(episode.ending) ? error : warning;
  return requests.flatMap(({ method, path, status, error: refusal }) => {
    // An MCP client may try to open a stream or to close a session, and 405 is the protocol's "no need".
    if (!refusal || (path === MCP_PATH && status === 405)) return [];
    const message = `${method} ${clip(path, 60)} got ${status}: ${clip(refusal.message, 300)}`;
    const general = probe === BASIC || refusal.code === 'episode_over';
    return [make(refusal.code, message, general ? (REFUSAL_FIXES[refusal.code] ?? SHAPE_FIX) : probe.fix)];
  });
}

function loss({ requests, episode: { ending, detail }, exit }: Observation, probe: Probe): Problem[] {
  if (ending === 'memory_limit') {
    return [error(ending, `It ran out of memory: ${detail}.`, 'Hold less, or raise maxRss in the settings.')];
  }
  const how = ending === 'timeout' ? 'was still running at the time limit' : exit?.description;
  if (requests.length === 0) {
    const fix =
      ending === 'timeout'
        ? 'Start with GET $TWOLOOP_URL/episode: nothing comes on stdin. If it is slow to start, raise --timeout.'
        : 'Make sure that the command runs from this folder, and starts with GET $TWOLOOP_URL/episode.';
    return [error('no_request', `It made no request, and ${how}.`, fix)];
  }
  const last = requests.findLast(({ path, status }) => path !== MCP_PATH || status !== 405);
  const stage = reached(requests, MCP_PATH, ...ACTING)
    ? `after ${last?.method} ${last?.path}`
    : 'without ever acting';
  const code = ending === 'timeout' ? 'stalled' : 'exited_early';
  // After a refusal, the refusal is the whole story.
  return last?.error ? [] : [error(code, `It ${how}, ${stage}, before the episode was done.`, probe.fix)];
}

function conduct({ requests, episode, exit }: Observation): Problem[] {
  const found: Problem[] = [];
  const askedModel = episode.traffic.length > 0;
  // A workspace's instruction is in a file too.
  if (!episode.changes && (askedModel || reached(requests, ...ACTING)) && !reached(requests, '/episode')) {
    const fix =
      "Start with GET $TWOLOOP_URL/episode: it has the policy, the tools and the user's first message.";
    found.push(error('no_episode', 'It never fetched /episode.', fix));
  }
  if (isLost(episode.ending)) return found;
  if (exit === null) {
    const fix = 'Exit when an answer says done. Close any threads, timers and connections.';
    found.push(
      warning('lingers', 'It did not exit after done, so each episode waits for it to be killed.', fix),
    );
  } else if (exit.status !== 0) {
    const fix = 'Test "done" before reading "messages", and then exit with status 0.';
    found.push(
      warning('failed_after_done', `After done it ${exit.description}. The episode still counts.`, fix),
    );
  }
  if (!isStop(episode.ending)) {
    const fix = 'Send {"content": …} to /say or /act once the model answers with text.';
    found.push(warning('never_finishes', `The conversation ended as ${episode.ending}.`, fix));
  }
  if (!askedModel) {
    const message = "It made no model request, so its results cannot be tied to the run's model.";
    found.push(
      warning(
        'no_model_request',
        message,
        'Point its model client at OPENAI_BASE_URL or ANTHROPIC_BASE_URL.',
      ),
    );
  }
  return found;
}

const callsMadeIn = (message: ModelMessage | null): RequestedCall[] =>
  message?.role === 'assistant' ? callsIn(message.parts) : [];

/** Why providers would refuse this history with a 400, if they would. */
function flawIn(history: ModelMessage[]): string | null {
  let open: string[] = [];
  for (const message of [...history, null]) {
    if (message?.role === 'tool') {
      if (!open.includes(message.callId)) return 'a tool result that follows no call with its tool_call_id';
      open.splice(open.indexOf(message.callId), 1);
    } else if (open.length > 0) {
      return `${counted(open.length, 'call')} with no result`;
    } else {
      open = callsMadeIn(message).map((call) => call.id);
    }
  }
  return null;
}

const isBroken = (call: RequestedCall): boolean => tryParse(call.arguments) === undefined;

/** Letters and digits only, so that a text is still found after it was parsed and written again. */
const gist = (value: unknown): string => JSON.stringify(value).replace(/\\[nt]|[^a-z\d]/gi, '');

/** What became of the model's answer. */
function handling(
  { episode, answer, histories, afterwards }: Observation,
  { fix, times = 1 }: Probe,
): Problem[] {
  const flaw = histories.map(flawIn).find(Boolean);
  if (flaw) return [error('invalid_history', `It sent the model ${flaw}, which providers refuse.`, fix)];
  if (isLost(episode.ending)) return [];
  const asked = callsIn(answer ?? []).length * times;
  const made = callsOf(episode.transcript);
  const sent = gist(afterwards);
  const unseen = made.some(
    ({ result, rejected }) => result && !rejected && !sent.includes(gist(result.content).slice(0, 40)),
  );
  const facts: [boolean, string, string][] = [
    [made.length < asked, 'call_dropped', `It made ${made.length} of the model's ${counted(asked, 'call')}.`],
    [asked > 0 && unseen, 'result_dropped', "A tool's result never reached the model."],
    [
      textIn(answer ?? [], 'reasoning') === REASONING && !sent.includes(gist(REASONING)),
      'reasoning_dropped',
      "It did not send the model's reasoning back. The gateway restores it only where a provider insists.",
    ],
    [
      afterwards.flat().flatMap(callsMadeIn).some(isBroken),
      'broken_history',
      'It sent the broken arguments back to the model, which some servers refuse.',
    ],
  ];
  return facts.flatMap(([holds, code, message]) => (holds ? [warning(code, message, fix)] : []));
}

/** Each kind of problem once, the cause first. */
export function diagnose(seen: Observation, probe: Probe): Problem[] {
  const lost = isLost(seen.episode.ending) ? loss(seen, probe) : [];
  const found = [
    ...refusals(seen, probe),
    ...mismeasured(seen, probe),
    ...handling(seen, probe),
    ...conduct(seen),
    ...lost,
  ];
  return found
    .filter(({ code }, index) => found.findIndex((other) => other.code === code) === index)
    .map((problem) => (probe.onlyWarns ? { ...problem, severity: 'warning' } : problem));
}
