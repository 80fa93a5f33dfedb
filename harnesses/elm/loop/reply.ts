import { distinct } from '../text/words.js';
import type { Remark } from './pack.js';
import { denialText, type Denial } from './signals.js';

export const CLOSINGS = [
  'Is there anything else I can help you with?',
  'Is there anything else you need today?',
  'Can I help you with anything else?',
];
const RESTATEMENTS = [
  (what: string) => `I have looked at it again, and I still cannot ${what}, for the reason that I gave.`,
  (what: string) => `I am sorry, but nothing in the records has changed, so I cannot ${what}.`,
  (what: string) => `I know that this is disappointing. I still have no way to ${what}.`,
];
const MAX_ALTERNATIVES = 2;
/** An alternative goes with a refusal and with its first repetition. After that it has been passed over. */
const MAX_MENTIONS = 2;

/** The message being put together, and what earlier ones have said. */
export class ReplyBuilder {
  /** What the last message refused, unless it went on to a plan or a question. */
  lastRefusals: Denial[] = [];
  private parts: string[] = [];
  private denials: Denial[] = [];
  private remark: Remark | undefined;
  private readonly said = new Map<string, number>();
  private closings = 0;

  /** What it says so far, for the judge. */
  get draft(): string[] {
    return [...this.parts, ...this.denials.map(denialText)];
  }

  get isEmpty(): boolean {
    return this.draft.length === 0;
  }

  hasSaid(text: string): boolean {
    return this.said.has(text);
  }

  tell(text: string): void {
    if (!this.parts.some((part) => part.includes(text))) this.parts.push(text);
  }

  /** An answer that was told in part counts as told. */
  noteSaid(text: string): void {
    if (!this.hasSaid(text)) this.said.set(text, 1);
  }

  refuse(denial: Denial): void {
    this.denials = distinct([...this.denials, denial], denialText);
  }

  acknowledge(remark: Remark): void {
    this.remark = remark;
  }

  /**
   * The whole message, which then starts afresh. Without an `ending` of its own, it ends on what the policy
   * allows in place of what it refused, and on a closing line.
   */
  finish(ending: string | null): string {
    const { remark, denials } = this;
    const rebuttal = denials.length > 0 ? remark?.rebuttal : undefined;
    const acknowledgement = remark?.compose() ?? '';
    // Before a refusal, the same sympathy a second time would sound like a recording.
    const stale = denials.length > 0 && this.hasSaid(acknowledgement);
    const response = [!stale && acknowledgement, rebuttal].filter(Boolean).join(' ');
    const refusals = denials.map((denial, index) => this.worded(denial, rebuttal !== undefined, index === 0));
    const alternatives = distinct(ending ? [] : denials.flatMap(({ instead }) => instead ?? []))
      .filter((text) => this.timesSaid(text) < MAX_MENTIONS)
      .slice(0, MAX_ALTERNATIVES);
    const last = ending ?? [...alternatives, CLOSINGS[this.closings++ % CLOSINGS.length]].join(' ');
    const message = [response, ...this.parts, ...refusals, last].filter(Boolean).join('\n\n');

    for (const text of [acknowledgement, ...this.draft, ...alternatives])
      this.said.set(text, this.timesSaid(text) + 1);
    this.lastRefusals = ending ? [] : denials;
    [this.parts, this.denials, this.remark] = [[], [], undefined];
    return message;
  }

  private timesSaid(text: string): number {
    return this.said.get(text) ?? 0;
  }

  /** A refusal that is repeated says so, and does not spell out its reason again. */
  private worded(denial: Denial, rebutted: boolean, first: boolean): string {
    const times = this.timesSaid(denialText(denial));
    if (times === 0) return denialText(denial);
    if (rebutted) return `So I still cannot ${denial.what}.`;
    if (!first) return `Nor can I ${denial.what}.`;
    return RESTATEMENTS[(times - 1) % RESTATEMENTS.length]!(denial.what);
  }
}
