/** What an export says of its run and its cell, in every format, so that an audit of it keeps the marks. */
import * as z from 'zod';
import { episodePrompt } from '../../src/analysis/prompt.js';
import { refusalsOf } from '../../src/analysis/refusals.js';
import type { Episode } from '../../src/records/episode.js';
import { FORMAT_VERSION, formatVersionSchema } from '../../src/records/format.js';
import { type CellPlan, type Manifest, manifestSchema } from '../../src/records/manifest.js';

const { suite, cells } = manifestSchema.shape;

export const marksSchema = manifestSchema
  .pick({ forced: true, replayOf: true, reuseOf: true, exposure: true })
  .extend({
    formatVersion: formatVersionSchema,
    runId: z.string(),
    suite: suite.omit({ domain: true, policy: true }),
    cell: cells.element.pick({
      role: true,
      builtInModel: true,
      share: true,
      version: true,
      models: true,
      stoppedEarly: true,
    }),
    builtInUser: z.boolean(),
  });
export type Marks = z.infer<typeof marksSchema>;

const STOPPED_EARLY =
  'Exported from a run with --until-decided. Only its own intervals allow for stopping early.';

export const marksOf = (manifest: Manifest, cell: CellPlan): Marks =>
  marksSchema.parse({
    ...manifest,
    formatVersion: FORMAT_VERSION,
    suite: {
      ...manifest.suite,
      notes: [...manifest.suite.notes, ...(manifest.stopRule ? [STOPPED_EARLY] : [])],
    },
    exposure: manifest.exposure.filter(({ harness }) => harness === cell.harness),
    cell: manifest.stopRule ? { ...cell, stoppedEarly: true } : cell,
    builtInUser: manifest.user.builtIn,
  });

/** An export holds no traffic, so it keeps the figures that come from it. Completeness and conduct depend on them. */
export function withTrafficFigures(episode: Episode): Episode {
  const { traffic, spend } = episode;
  const prompt = episode.prompt ?? episodePrompt(traffic, spend.agent.requests) ?? undefined;
  return { ...episode, prompt, ...(traffic.length > 0 && { refusals: refusalsOf(episode) }) };
}
