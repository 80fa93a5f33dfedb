/** The model's recent answers that held calls, so that a call can be traced to its answer however it arrives. */
import { callsIn, type ModelRequest, type Part, textIn } from '../model/request.js';
import type { RequestedCall } from '../records/suite.js';
import { isObject, sameJson } from '../util/json.js';
import { parseArguments } from './conversation.js';

/** Enough for a loop that samples many answers before it acts on one. */
const MAX_KEPT_ANSWERS = 64;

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
}

export interface Origin {
  answer: ModelAnswer;
  /** For each call that was sent, its position in the answer; `null` for one that the loop added. */
  positions: (number | null)[];
}

/** Whether the model's name for a tool means `tool`. MCP clients put their server's name in front. */
export function namesTool(offered: string, tool: string): boolean {
  return offered.endsWith(tool) && /(^|[^a-z\d])$/i.test(offered.slice(0, -tool.length));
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

  note(parts: readonly Part[], request: Pick<ModelRequest, 'tools' | 'messages'>): void {
    const calls = callsIn(parts);
    if (calls.length === 0) return;
    const text = textIn(parts);
    const index = (this.answers[0]?.index ?? -1) + 1;
    this.current = {
      index,
      text: text?.trim() ? text : null,
      calls,
      claimed: new Set(),
    };
    this.asked = request;
    this.sentOwnCall = false;
    this.answers.unshift(this.current);
    this.answers.splice(MAX_KEPT_ANSWERS);
  }

  noteSpeech(text: string): void {
    this.current = null;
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
   * The latest answer's calls that the loop answered itself, as its next request shows, and that no environment
   * would run: to a tool that nobody has, or to one of `tools` with arguments that are no object. Any other
   * call that never came may have gone to a tool of the loop's own, or have been held back on purpose.
   */
  claimRejected(request: ModelRequest, tools: readonly string[]): { call: SentCall; origin: Origin }[] {
    const answer = this.current;
    if (!answer || this.sentOwnCall || answer.claimed.size === answer.calls.length) return [];
    const since = request.messages.slice(this.asked.messages.length);
    const offered = (this.asked.tools ?? []).map(({ name }) => name);
    return answer.calls.flatMap((call, position) => {
      const isAnswered = since.some((message) => message.role === 'tool' && message.callId === call.id);
      if (!isAnswered || answer.claimed.has(position)) return [];
      const isUnknown = !offered.includes(call.name) && !tools.includes(call.name);
      const isBroken =
        tools.some((tool) => namesTool(call.name, tool)) && !isObject(parseArguments(call.arguments));
      if (!isUnknown && !isBroken) return [];
      answer.claimed.add(position);
      return [{ call, origin: { answer, positions: [position] } }];
    });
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
