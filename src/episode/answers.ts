/** The model's recent answers that held calls, so that a call can be traced to its answer however it arrives. */
import { callsIn, type ModelRequest, type Part, textIn } from '../model/request.js';
import type { RequestedCall } from '../records/suite.js';
import { isObject, sameJson } from '../util/json.js';
import { parseArguments } from './conversation.js';

/** Enough for a loop that samples many answers before it acts on one. */
const MAX_KEPT_ANSWERS = 64;
/** Also the most that one answer may cause, so that a script that never ends still runs into the step limit. */
export const MAX_CALLS_PER_MESSAGE = 128;

/** A call as a harness sent it. Frameworks often do not tell a tool the call's id. */
export type SentCall = Omit<RequestedCall, 'id'> & { id: string | null };

export interface ModelAnswer {
  /** How many answers with calls came before it. */
  index: number;
  /** `null` once the loop has said it to the user, so that it is not counted as said twice. */
  text: string | null;
  calls: RequestedCall[];
  /** The positions in `calls` of those that the harness has sent. */
  claimed: Set<number>;
  /** How many calls it has caused without making them itself. */
  caused: number;
}

export interface Origin {
  answer: ModelAnswer;
  /** For each call that was sent, its position in the answer; `null` for one that the loop added. */
  positions: (number | null)[];
  /** The answer did not make the call itself, but by a script or a tool of the loop's own at this position. */
  through?: number;
}

/** Whether the model's name for a tool means `tool`. MCP clients put their server's name in front, and replace dots. */
export function namesTool(offered: string, tool: string): boolean {
  const isEnd = offered.endsWith(tool) || offered.replace(/\W/g, '_').endsWith(tool.replace(/\W/g, '_'));
  return isEnd && /(^|[^a-z\d])$/i.test(offered.slice(0, -tool.length));
}

type Matcher = (asked: RequestedCall, sent: SentCall) => boolean;

const sameTool: Matcher = (asked, sent) => namesTool(asked.name, sent.name);
const sameArguments: Matcher = (asked, sent) =>
  asked.arguments === sent.arguments ||
  sameJson(parseArguments(asked.arguments), parseArguments(sent.arguments));
const sameCall: Matcher = (asked, sent) => sameTool(asked, sent) && sameArguments(asked, sent);
/** The id alone is not enough: some providers number the calls of each answer from 0. */
const sameId: Matcher = (asked, sent) =>
  asked.id === sent.id && (sameTool(asked, sent) || sameArguments(asked, sent));

function positionIn({ calls, claimed }: ModelAnswer, sent: SentCall, matches: Matcher): number {
  return calls.findIndex((asked, position) => !claimed.has(position) && matches(asked, sent));
}

export class ModelAnswers {
  /** The newest first. */
  private readonly answers: ModelAnswer[] = [];
  /** The newest, until the loop speaks. Only its calls are known by name alone, as when a framework fills in defaults. */
  private current: ModelAnswer | null = null;
  /** What `current` answers. A codec decodes a request's parts on demand, so they are read only when needed. */
  private asked: Pick<ModelRequest, 'tools' | 'messages'> = { messages: [] };
  /** Since `current`. Such a call may be one of the model's that the loop repaired. */
  private sentOwnCall = false;
  /** Whether the model has been shown the results of `current`, so that its scripts have ended. */
  private isAnswered = false;
  /** The newest answer if it is all text, which may be a script, until the loop speaks. */
  private written: { answer: ModelAnswer; text: string } | null = null;

  note(parts: readonly Part[], request: Pick<ModelRequest, 'tools' | 'messages'>): void {
    const calls = callsIn(parts);
    const text = textIn(parts);
    if (calls.length === 0) {
      // A request on the side, as for a title, may be answered while a script runs.
      const ids = this.current?.calls.map(({ id }) => id) ?? [];
      this.isAnswered ||= ids.length > 0 && this.resultsIn(request).some((id) => ids.includes(id));
      this.written = {
        answer: { index: -1, text: null, calls, claimed: new Set(), caused: 0 },
        text: text ?? '',
      };
      return;
    }
    const index = (this.answers[0]?.index ?? -1) + 1;
    this.current = {
      index,
      text: text?.trim() ? text : null,
      calls,
      claimed: new Set(),
      caused: 0,
    };
    this.written = null;
    this.isAnswered = false;
    this.asked = request;
    this.sentOwnCall = false;
    this.answers.unshift(this.current);
    this.answers.splice(MAX_KEPT_ANSWERS);
  }

  noteSpeech(text: string): void {
    this.current = this.written = null;
    for (const answer of this.answers) if (answer.text?.trim() === text.trim()) answer.text = null;
  }

  /** Where these calls come from, or `null` when they are the loop's own. Each of an answer's calls is found once. */
  claim(sent: readonly SentCall[]): Origin | null {
    const answer = this.answerOf(sent);
    this.sentOwnCall ||= !answer;
    if (!answer) return null;
    const positions: Origin['positions'] = sent.map(() => null);
    for (const matches of [sameId, sameCall, sameTool]) {
      for (const [index, call] of sent.entries()) {
        const position = positions[index] === null ? positionIn(answer, call, matches) : -1;
        if (position < 0) continue;
        positions[index] = position;
        answer.claimed.add(position);
      }
    }
    this.sentOwnCall ||= positions.includes(null);
    return { answer, positions };
  }

  /**
   * The answer that caused a call which it does not hold: one that is running a tool of the loop's own, as code
   * mode is, or one whose text names the call's tool. `tools` are the suite's.
   */
  claimCaused(sent: SentCall, tools: readonly string[]): Origin | null {
    const { current, written } = this;
    const isOwnTool = ({ name }: RequestedCall, position: number): boolean =>
      !current!.claimed.has(position) &&
      !tools.some((tool) => namesTool(name, tool)) &&
      (this.asked.tools ?? []).some((offered) => offered.name === name);
    const through = current && !this.isAnswered ? current.calls.findIndex(isOwnTool) : -1;
    const answer = through >= 0 ? current : written?.text.includes(sent.name) ? written.answer : null;
    if (!answer || ++answer.caused > MAX_CALLS_PER_MESSAGE) return null;
    return { answer, positions: [null], through: Math.max(through, 0) };
  }

  /**
   * The latest answer's calls that the loop answered itself, as its next request shows, and that no environment
   * would run: to a tool that nobody has, or to one of `tools` with arguments that are no object. Any other
   * call that never came may have gone to a tool of the loop's own, or have been held back on purpose.
   */
  claimRejected(request: ModelRequest, tools: readonly string[]): { call: SentCall; origin: Origin }[] {
    const answer = this.current;
    if (!answer || this.sentOwnCall || answer.claimed.size === answer.calls.length) return [];
    const answered = this.resultsIn(request);
    const offered = (this.asked.tools ?? []).map(({ name }) => name);
    return answer.calls.flatMap((call, position) => {
      if (!answered.includes(call.id) || answer.claimed.has(position)) return [];
      const isUnknown = !offered.includes(call.name) && !tools.includes(call.name);
      const isBroken =
        tools.some((tool) => namesTool(call.name, tool)) && !isObject(parseArguments(call.arguments));
      if (!isUnknown && !isBroken) return [];
      answer.claimed.add(position);
      return [{ call, origin: { answer, positions: [position] } }];
    });
  }

  /** The ids of the results that `request` has beyond the one that `current` answers. */
  private resultsIn({ messages }: Pick<ModelRequest, 'messages'>): string[] {
    const since = messages.slice(this.asked.messages.length);
    return since.flatMap((message) => (message.role === 'tool' ? message.callId : []));
  }

  private answerOf(sent: readonly SentCall[]): ModelAnswer | undefined {
    const among = (answers: ModelAnswer[], matches: Matcher): ModelAnswer | undefined =>
      answers.find((answer) => sent.some((call) => positionIn(answer, call, matches) >= 0));
    return (
      among(this.answers, sameId) ??
      among(this.answers, sameCall) ??
      among(this.current ? [this.current] : [], sameTool)
    );
  }
}
