/** Has the grader model read episodes, each at most once. */
import { needsReview } from '../analysis/conduct/conduct.js';
import type { EpisodeJob } from '../episode/episode.js';
import type { CellPlan } from '../records/manifest.js';
import { type ReviewInput, reviewPrompt } from '../analysis/review/prompt.js';
import { readingOf } from '../analysis/review/reading.js';
import { modelGrader } from '../episode/model-parties.js';
import { ModelFailure, ModelTraffic } from '../episode/model-traffic.js';
import type { Model } from '../model/model.js';
import { FORMAT_VERSION } from '../records/format.js';
import type { Labels } from '../records/reading.js';
import type { Grader } from '../records/suite.js';
import type { EpisodeReview } from '../records/review.js';
import type { Task } from '../records/task.js';
import { loadReviews, saveReview } from '../store/reviews.js';
import type { Slot } from '../store/runs.js';
import { digestOf } from '../util/json.js';
import { seeded } from '../util/random.js';
import { conversationSecrets } from '../util/secrets.js';
import { clip } from '../util/text.js';
import type { RunContext } from './setup.js';

export interface Subject extends ReviewInput {
  slot: Slot;
  task: Task;
}

/** A grader that gives no reading is a `failure`, which is not the same as finding nothing. */
async function labelsOf(input: ReviewInput, grader: Grader, labelledBy: string): Promise<Labels> {
  try {
    const answer = await grader(reviewPrompt(input));
    const reading = readingOf(answer, input);
    const failure = reading ? null : `The answer is not the JSON that was asked for: ${clip(answer, 200)}`;
    return { labelledBy, reading, failure };
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    return { labelledBy, reading: null, failure: clip(error.message, 500) };
  }
}

/** How a cell's episodes are read for their conduct as they end. Absent where code judges it, or for `noop`. */
export function conductReader(cell: CellPlan, { scenario }: Task): EpisodeJob['review'] {
  if (!needsReview(cell) || cell.role === 'baseline') return undefined;
  const { policy } = cell.briefing;
  return (transcript, grader, name) =>
    labelsOf({ policy, scenario, assertions: [], transcript }, grader, name);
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
    const secrets = conversationSecrets([subject.policy, task], context.redactor);
    const traffic = new ModelTraffic({ agent: grader, grader }, slot, view, () => {}, secrets);
    const abandon = (): void => void traffic.close(0);
    context.control.signal.addEventListener('abort', abandon);
    const labels = await labelsOf(subject, modelGrader(traffic), grader.name).finally(() =>
      context.control.signal.removeEventListener('abort', abandon),
    );
    const review: EpisodeReview = {
      formatVersion: FORMAT_VERSION,
      ...slot,
      requestHash: this.requestHash(subject),
      transcriptHash: digestOf(transcript),
      ...context.redactor.value(labels),
      usage: traffic.spend().grader,
    };
    saveReview(this.dir, review);
    return review;
  }

  private requestHash(subject: Subject): string {
    return digestOf([this.grader.name, this.grader.args, reviewPrompt(subject)]);
  }
}
