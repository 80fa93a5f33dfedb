/**
 * Makes turns of what a harness sends. A turn is one answer of the model, or one message of the loop's own,
 * so the calls of one answer are one turn with that answer's text, in however many requests they arrive.
 */
import type { Call, Turn } from '../records/transcript.js';
import type { ModelAnswer, Origin, SentCall } from './answers.js';
import type { Conversation } from './conversation.js';
import type { EpisodeEnd } from './ending.js';

export interface SentMove {
  text: string | null;
  calls: SentCall[];
}

interface AnswerProgress {
  /** The last entry of the transcript that holds calls of this answer. */
  turn: Turn;
  texts: string[];
  made: number;
}

export class AgentTurns {
  /** A limit that was reached while calls of the turn were still to come. They run first, as in one `/act`. */
  pendingEnd: EpisodeEnd | null = null;
  private readonly progress = new WeakMap<ModelAnswer, AnswerProgress>();
  private readonly positions = new WeakMap<Call, number>();
  private ownCalls = 0;

  constructor(
    private readonly conversation: Conversation,
    private readonly writes: (tool: string) => boolean,
  ) {}

  async speak(text: string): Promise<EpisodeEnd | null> {
    return this.pendingEnd ?? this.conversation.act({ text });
  }

  /** `made` has the calls as they stand in the transcript, in the order sent. */
  async call(move: SentMove, origin: Origin | null): Promise<{ made: Call[]; end: EpisodeEnd | null }> {
    const { transcript } = this.conversation;
    const before = origin ? this.progress.get(origin.answer) : undefined;
    const joins = before !== undefined && before.turn === transcript.at(-1);
    if (this.pendingEnd && !joins) return { made: [], end: this.pendingEnd };

    const calls = move.calls.map((call, index) => {
      const asked = origin?.answer.calls[origin.positions[index] ?? -1];
      return { ...call, id: call.id || asked?.id || `call_${++this.ownCalls}` };
    });
    const texts = before?.texts ?? [];
    const beside = before ? move.text : (move.text ?? origin?.answer.text ?? null);
    const text = beside === null || texts.includes(beside) ? null : beside;
    const played = before
      ? this.conversation.continueTurn({ text, calls }, before.turn)
      : this.conversation.act({ text, calls });
    const turn = transcript.at(-1)!;
    const made = turn.calls.slice(-calls.length);
    const end = await played;
    if (!origin) return { made, end };

    const claimed = origin.positions.filter((position) => position !== null);
    const progress = {
      turn,
      texts: text ? [...texts, text] : texts,
      made: (before?.made ?? 0) + claimed.length,
    };
    this.progress.set(origin.answer, progress);
    this.place(made, origin.through ?? Math.min(...claimed), turn);
    const hasMore = origin.through !== undefined || progress.made < origin.answer.calls.length;
    const awaitsMore = hasMore && end?.ending !== 'tool_output_limit';
    this.pendingEnd = awaitsMore ? end : null;
    return { made, end: awaitsMore ? null : end };
  }

  /** Reads run as they come, and then take the model's order, so that the transcript shows no race. */
  private place(made: Call[], position: number, { calls }: Turn): void {
    for (const call of made) this.positions.set(call, position);
    if (made.some(({ name }) => this.writes(name))) return;
    const others = calls.slice(0, -made.length);
    const last = others.findLastIndex(
      (call) => this.writes(call.name) || this.positions.get(call)! <= position,
    );
    calls.splice(0, calls.length, ...others.toSpliced(last + 1, 0, ...made));
  }
}
