/** Has the grader model read episodes, each at most once. */
import { type ReviewInput, reviewPrompt } from '../analysis/review/prompt.js';
import { readingOf } from '../analysis/review/reading.js';
import { modelGrader } from '../episode/model-parties.js';
import { ModelFailure, ModelTraffic } from '../episode/model-traffic.js';
import type { Model } from '../model/model.js';
import { FORMAT_VERSION } from '../records/format.js';
import type { EpisodeReview } from '../records/review.js';
import type { Task } from '../records/task.js';
import { loadReviews, saveReview } from '../store/reviews.js';
import type { Slot } from '../store/runs.js';
import { digestOf } from '../util/json.js';
import { seeded } from '../util/random.js';
import { clip } from '../util/text.js';
import type { RunContext } from './setup.js';

export interface Subject extends ReviewInput {
  slot: Slot;
  task: Task;
}

export class Reviewer {
  private readonly earlier: (slot: Slot) => EpisodeReview[];

  constructor(
    private readonly dir: string,
    private readonly grader: Model,
    private readonly context: RunContext,
  ) {
    this.earlier = loadReviews(dir);
  }

  /** The same model's answer to the same question, from an earlier review. */
  recall(subject: Subject): EpisodeReview | undefined {
    const hash = this.requestHash(subject);
    return this.earlier(subject.slot).findLast(({ requestHash }) => requestHash === hash);
  }

  /** Asks the model, and saves what that cost even when it gave no reading. */
  async read(subject: Subject): Promise<EpisodeReview> {
    const { grader, context } = this;
    const { slot, task, transcript } = subject;
    const view = { task, transcript, suite: { writeTools: [], handOffTools: [] }, random: seeded(task.id) };
    const traffic = new ModelTraffic({ agent: grader, grader }, slot, view, () => {});
    const abandon = (): void => void traffic.close(0);
    context.control.signal.addEventListener('abort', abandon);
    let outcome: Pick<EpisodeReview, 'reading' | 'failure'>;
    try {
      const answer = await modelGrader(traffic)(reviewPrompt(subject));
      const reading = readingOf(answer, subject);
      outcome = {
        reading,
        failure: reading ? null : `The answer is not the JSON that was asked for: ${clip(answer, 200)}`,
      };
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      outcome = { reading: null, failure: clip(error.message, 500) };
    } finally {
      context.control.signal.removeEventListener('abort', abandon);
    }
    const review: EpisodeReview = {
      formatVersion: FORMAT_VERSION,
      ...slot,
      labelledBy: grader.name,
      requestHash: this.requestHash(subject),
      transcriptHash: digestOf(transcript),
      ...context.redactor.value(outcome),
      usage: traffic.spend().grader,
    };
    saveReview(this.dir, review);
    return review;
  }

  private requestHash(subject: Subject): string {
    return digestOf([this.grader.name, this.grader.args, reviewPrompt(subject)]);
  }
}
