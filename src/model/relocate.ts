import type { Episode, WorldPaths } from '../records/episode.js';
import { replacePaths } from '../util/paths.js';
import type { EpisodeView } from './model.js';

/** A recording as if it had been made in this episode's folders. One that names none was made in the project itself. */
export function relocated(recorded: Episode | null, { world, workspace }: EpisodeView): Episode | null {
  if (!recorded) return null;
  const then: Partial<WorldPaths> = recorded.paths ?? { project: world?.origin };
  const moves = new Map<string, string>();
  for (const folder of ['project', 'home', 'tmp'] as const)
    if (world && then[folder] && then[folder] !== world.paths[folder])
      moves.set(then[folder], world.paths[folder]);
  if (recorded.workspaceAt && workspace?.movedTo) moves.set(recorded.workspaceAt, workspace.movedTo);
  if (moves.size === 0) return recorded;
  const traffic = JSON.parse(JSON.stringify(recorded.traffic), (_, value: unknown) =>
    typeof value === 'string' ? replacePaths(value, moves) : value,
  ) as Episode['traffic'];
  return { ...recorded, traffic };
}
