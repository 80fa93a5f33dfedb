/** A suite read from a folder: tau2-bench's own airline data, or anyone's in the same layout. */
import { join } from 'node:path';
import { loadAirlineData } from '../adapters/airline/load.js';
import { WRITE_TOOLS } from '../adapters/airline/tools.js';
import { PINNED_VERSION } from '../adapters/tau2/data/folder.js';
import { controlNotes, resolveSpec } from '../adapters/common/sets.js';
import { looksLikeTau2, namedSets } from '../adapters/tau2/data/sets.js';
import { counted } from '../src/util/text.js';
import { airlineSuite, gradedTask, type AirlineSuite } from './airline-suite.js';
import { AIRLINE_GUIDELINES } from '../adapters/common/guidelines.js';

export function openFolderSuite(name: string, folder: string): AirlineSuite {
  const data = loadAirlineData(folder);
  const all = data.tasks.map(({ id }) => id);
  const isTau2 = data.pinned || (name === 'tau2-airline' && looksLikeTau2(all, data.splits));
  const sets = namedSets(all, data.splits, isTau2);
  const heldout = new Set(sets.get('heldout'));
  const tasks = new Map(data.tasks.map((raw) => [raw.id, gradedTask(data.db, raw, heldout.has(raw.id))]));
  const origin =
    name === 'tau2-airline'
      ? `This data is not tau2-bench ${PINNED_VERSION}, so its scores are not comparable with that version's.`
      : 'These tasks come from --data, not from the bundled suite.';
  const strays = [...new Set(Object.values(data.splits).flat())].filter((id) => !tasks.has(id));
  const lacking = `split_tasks.json names ${counted(strays.length, 'task')} that tasks.json lacks, such as ${strays[0]}.`;
  return airlineSuite({
    name,
    dataHash: data.hash,
    pinned: data.pinned || (name === 'tau2-airline' ? false : null),
    policy: data.policy,
    taskFiles: [join(data.folder, 'tasks.json')],
    userGuidelines: data.guidelines ?? AIRLINE_GUIDELINES,
    sets: [...sets.keys()],
    databaseOf: () => data.db,
    async select(spec) {
      const { set, ids } = resolveSpec(spec, { suite: name, sets, ids: all });
      const chosen = ids.flatMap((id) => tasks.get(id) ?? []);
      const notes = [
        ...(data.pinned && name === 'tau2-airline' ? [] : [origin]),
        ...(strays.length > 0 ? [lacking] : []),
        ...(set === 'dev3' ? controlNotes(chosen, WRITE_TOOLS) : []),
      ];
      return { set, tasks: chosen, notes };
    },
  });
}
