/** A suite read from a folder: tau2-bench's own airline data, or anyone's in the same layout. */
import { loadAirlineData, type AirlineData } from '../adapters/airline/load.js';
import { WRITE_TOOLS } from '../adapters/airline/tools.js';
import { PINNED_VERSION } from '../adapters/tau2-data/folder.js';
import { counted } from '../src/core/text.js';
import type { Task } from '../src/records/task.js';
import { airlineSuite, gradedTask, type AirlineSuite } from './airline-suite.js';
import { USER_GUIDELINES } from './guidelines.js';
import { resolveSpec } from './select.js';

/** The control sets of tau2's own tasks. */
const TAU2_SETS = { dev3: ['0', '1', '2'], write3: ['7', '20', '40'] };
/** tau2's names for `dev`, `heldout` and `full`. */
const STANDARD_SPLITS = ['train', 'test', 'base'];

/** Tasks 0 to 49 with no control set of their own are tau2's, of this version or another. */
function looksLikeTau2({ tasks, splits }: AirlineData): boolean {
  return !splits.dev3 && tasks.length === 50 && tasks.every(({ id }, index) => id === String(index));
}

function setsOf(data: AirlineData, tau2: boolean): Map<string, string[]> {
  const all = data.tasks.map(({ id }) => id);
  const known = new Set(all);
  const present = (ids: string[]): string[] => [...new Set(ids)].filter((id) => known.has(id));
  const heldout = present(data.splits.test ?? data.splits.heldout ?? []);
  const spent = new Set(heldout);
  const dev = present(data.splits.train ?? data.splits.dev ?? all.filter((id) => !spent.has(id)));
  const sets = new Map<string, string[]>([
    ...Object.entries(tau2 ? TAU2_SETS : { dev3: (dev.length > 0 ? dev : all).slice(0, 3) }),
    ['dev', dev],
    ['heldout', heldout],
    ['full', all],
  ]);
  for (const [name, ids] of Object.entries(data.splits)) {
    if (![...STANDARD_SPLITS, 'dev', 'heldout', 'full'].includes(name)) sets.set(name, present(ids));
  }
  return sets;
}

function controlNotes(tasks: Task[]): string[] {
  const writes = tasks.some(({ expected }) => expected.some(({ name }) => WRITE_TOOLS.includes(name)));
  const heldout = tasks.filter((task) => task.heldout).map(({ id }) => id);
  const subject =
    heldout.length === 1 ? `Task ${heldout[0]} of dev3 is` : `${counted(heldout.length, 'task')} of dev3 are`;
  return [
    ...(writes ? [] : ['No task of dev3 needs a write, so it cannot show that a loop can change anything.']),
    ...(heldout.length > 0 ? [`${subject} held out: debugging on dev3 spends held-out data.`] : []),
  ];
}

export function openFolderSuite(name: string, folder: string): AirlineSuite {
  const data = loadAirlineData(folder);
  const sets = setsOf(data, data.pinned || (name === 'tau2-airline' && looksLikeTau2(data)));
  const heldout = new Set(sets.get('heldout'));
  const tasks = new Map(data.tasks.map((raw) => [raw.id, gradedTask(data.db, raw, heldout.has(raw.id))]));
  const origin =
    name === 'tau2-airline'
      ? `This data is not tau2-bench ${PINNED_VERSION}, so its scores are not comparable with that version's.`
      : 'These tasks come from --data, not from the bundled suite.';
  return airlineSuite({
    name,
    dataHash: data.hash,
    pinned: data.pinned || (name === 'tau2-airline' ? false : null),
    policy: data.policy,
    userGuidelines: data.guidelines ?? USER_GUIDELINES,
    sets: [...sets.keys()],
    databaseOf: () => data.db,
    async select(spec) {
      const { set, ids } = resolveSpec(spec, { suite: name, sets, ids: [...tasks.keys()] });
      const chosen = ids.flatMap((id) => tasks.get(id) ?? []);
      const notes = [
        ...(data.pinned && name === 'tau2-airline' ? [] : [origin]),
        ...(set === 'dev3' ? controlNotes(chosen) : []),
      ];
      return { set, tasks: chosen, notes };
    },
  });
}
