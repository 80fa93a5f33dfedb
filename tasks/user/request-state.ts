/** One request as the conversation goes on: what has been said of it, and whether it is settled. */
import { isObject, tryParse } from '../../src/util/json.js';
import type { Call } from '../../src/records/transcript.js';
import { isQuestion, tripOf, type GoalRequest, type Wish } from '../goal.js';
import { secondThought, wordingOf, type Topic, type Wording } from '../wording/requests.js';
import type { Words } from '../wording/words.js';

const TOOLS: Partial<Record<Wish['kind'], string>> = {
  book: 'book_reservation',
  flights: 'update_reservation_flights',
  cabin: 'update_reservation_flights',
  bags: 'update_reservation_baggages',
  passengers: 'update_reservation_passengers',
  cancel: 'cancel_reservation',
  compensation: 'send_certificate',
};

export class RequestState {
  raised = false;
  settled = false;
  /** The customer said yes, and has not seen it done. */
  confirmed = false;
  hasPushedBack = false;
  /** Times that the agent closed, or repeated itself, with this still open. */
  nudges = 0;
  /** Confirmations that the customer turned down. */
  rejections = 0;
  /** Agent messages since it was raised. */
  replies = 0;
  /** An amount has been quoted since it was raised. */
  quoted = false;
  /** What the customer is asking for at the moment. */
  wish: Wish;
  readonly told = new Set<Topic>();
  private wording: Wording;

  constructor(
    readonly request: GoalRequest,
    private readonly words: Words,
    private readonly terse: boolean,
  ) {
    this.wish = request.firstThought ?? request.wish;
    this.wording = wordingOf(words, this.wish, terse && !isQuestion(this.wish));
  }

  get willReconsider(): boolean {
    return this.wish !== this.request.wish || this.request.withdrawn === true;
  }

  /** `lead` is how the sentence starts, such as "I would also like to". */
  raise(lead: string): string {
    const { claim } = this.request;
    const details = this.terse && !isQuestion(this.wish) ? [] : this.untold();
    this.raised = true;
    return [this.headline(lead), ...details, ...(claim ? [claim] : [])].join(' ');
  }

  restate(lead: string): string {
    return [this.headline(lead), ...this.tell(Object.keys(this.wording.details) as Topic[])].join(' ');
  }

  private headline(lead: string): string {
    const asks = /^(?:Can|Could|Is|Would)\b/.test(lead);
    const verb = isQuestion(this.wish) ? (asks ? 'find out ' : 'know ') : '';
    return `${lead} ${verb}${this.wording.headline}${asks ? '?' : '.'}`;
  }

  /** The details that have not been given yet. */
  untold(): string[] {
    return this.tell((Object.keys(this.wording.details) as Topic[]).filter((topic) => !this.told.has(topic)));
  }

  /** Whether the customer has something to say on any of these, or with `untoldOnly` something new. */
  knows(topics: readonly Topic[], untoldOnly: boolean = false): boolean {
    const { details, reminders } = this.wording;
    return topics.some((topic) =>
      untoldOnly ? details[topic] && !this.told.has(topic) : (details[topic] ?? reminders[topic]),
    );
  }

  get hasUntold(): boolean {
    return this.knows(Object.keys(this.wording.details) as Topic[], true);
  }

  tell(topics: Topic[]): string[] {
    const { details, reminders } = this.wording;
    const known = topics.filter((topic) => details[topic] ?? reminders[topic]);
    for (const topic of known) this.told.add(topic);
    return known.flatMap((topic) => details[topic] ?? reminders[topic] ?? []);
  }

  reconsider(): string {
    const { words, request } = this;
    if (request.withdrawn) {
      this.settled = true;
      return words.any(
        'No, wait. I have changed my mind: please leave that reservation as it is.',
        'Actually, no. I will keep that trip as it is after all.',
      );
    }
    const change = secondThought(words, this.wish, request.wish);
    this.wish = request.wish;
    this.wording = wordingOf(words, this.wish);
    return `${words.any('No, wait, I have changed my mind.', 'Actually, no.', 'No, hold on.')} ${change}`;
  }

  /** Whether a successful call did this, as the customer would see from the notice that follows a change. */
  isDoneBy({ name, result }: Call): boolean {
    if (name !== TOOLS[this.wish.kind]) return false;
    const trip = tripOf(this.wish);
    const record = tryParse(result?.content ?? '');
    if (!trip || !isObject(record)) return true;
    if (trip.id) return record.reservation_id === trip.id;
    return record.origin === trip.origin && record.destination === trip.destination;
  }
}
