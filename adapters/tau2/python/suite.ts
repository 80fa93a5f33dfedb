/** `--suite tau2:DOMAIN`: tau2 itself serves the tools and grades (docs/suites.md). */
import { existsSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import { InconclusiveError, UsageError } from '../../../src/util/errors.js';
import { digestOf } from '../../../src/util/json.js';
import { EmptySetError, GREETING, type Selection, type Suite } from '../../../src/records/suite.js';
import { jsonObjectSchema } from '../../../src/records/format.js';
import type { Task } from '../../../src/records/task.js';
import type { Turn } from '../../../src/records/transcript.js';
import { validate } from '../../../src/store/files.js';
import { GRADER_NOTE } from '../../common/assertions.js';
import { userGuidelines } from '../../common/guidelines.js';
import { controlNotes, resolveSpec } from '../../common/sets.js';
import { PINNED_VERSION } from '../data/folder.js';
import { looksLikeTau2, namedSets } from '../data/sets.js';
import { rewardBasisOf, type Tau2Task, tau2TaskSchema, toTask } from '../data/task.js';
import { toTranscript } from '../results/messages.js';
import { dataFolders, holdsPinnedAirline } from './data.js';
import { openEnvironment } from './environment.js';
import { lastLines, locate } from './python.js';
import { Server } from './server.js';

const toolSchema = z.object({
  type: z.literal('function'),
  function: z.object({ name: z.string(), description: z.string(), parameters: jsonObjectSchema }),
});

const descriptionSchema = z.object({
  domain: z.string(),
  version: z.string(),
  data: z.string(),
  policy: z.string(),
  tools: z.array(toolSchema),
  userTools: z.array(toolSchema),
  writeTools: z.array(z.string()),
  userGuidelines: z.string().nullable(),
  tasks: z.array(tau2TaskSchema.extend({ user_tools: z.array(z.string()).nullish() })),
  splits: z.record(z.string(), z.array(z.coerce.string())),
  notes: z.array(z.string()),
  stateHashes: z.array(z.string()),
  codeHash: z.string(),
});
type Description = z.infer<typeof descriptionSchema>;

const messageSchema = z.object({
  role: z.enum(['system', 'assistant', 'user', 'tool']),
  content: z.string().nullable().default(null),
  error: z.boolean().nullish(),
  tool_calls: z
    .array(z.object({ id: z.string().optional(), name: z.string(), arguments: jsonObjectSchema }))
    .nullish(),
});

function historyOf(task: Tau2Task): Turn[] {
  const messages = task.initial_state?.message_history ?? [];
  return toTranscript(validate(z.array(messageSchema), messages, `The history of task ${task.id}`), Infinity);
}

/** tau2 runs its `base` split. Telecom has twenty times as many tasks, which are the set `all`. */
function setsOf({ domain, tasks, splits }: Description): Map<string, string[]> {
  const ids = tasks.map(({ id }) => id);
  const known = new Set(ids);
  const present = Object.entries(splits).filter(([, members]) => members.some((id) => known.has(id)));
  const sets = namedSets(
    ids,
    Object.fromEntries(present),
    domain === 'airline' && looksLikeTau2(ids, splits),
  );
  const base = (splits.base ?? []).filter((id) => known.has(id));
  return base.length > 0 && base.length < ids.length ? sets.set('full', base).set('all', ids) : sets;
}

function notesOn(tasks: readonly Tau2Task[]): string[] {
  const judged = tasks.filter(
    (task) => rewardBasisOf(task).includes('NL_ASSERTION') && task.evaluation_criteria?.nl_assertions?.length,
  );
  const acting = tasks.filter((task) =>
    task.evaluation_criteria?.actions?.some((a) => a.requestor === 'user'),
  );
  const actingNote =
    'In some of these tasks the user has tool calls to make, which a model-played user can and the scripted one cannot.';
  return [...(judged.length > 0 ? [GRADER_NOTE] : []), ...(acting.length > 0 ? [actingNote] : [])];
}

function suiteOf(name: string, server: Server, about: Description, remarks: string[]): Suite {
  const { data, notes: _, ...content } = about;
  const sources = new Map(about.tasks.map((task) => [task.id, task]));
  const sets = setsOf(about);
  const heldout = new Set(sets.get('heldout'));
  const pinned = about.domain === 'airline' ? holdsPinnedAirline(data) : null;
  const suiteNotes = [
    ...remarks,
    ...(pinned === false
      ? [`This data is not tau2-bench ${PINNED_VERSION}'s, so its scores are not comparable.`]
      : []),
    ...(`v${about.version}` === PINNED_VERSION
      ? []
      : [`This is tau2 ${about.version}, not ${PINNED_VERSION}.`]),
  ];
  const prepared = new Map<string, { task: Task; notes: string[] }>();

  async function prepare(source: Tau2Task): Promise<{ task: Task; notes: string[] }> {
    const history = historyOf(source);
    const opening = history.length > 0 ? history : [{ by: 'agent', text: GREETING, calls: [] }];
    const task = toTask(source, { heldout: heldout.has(source.id) });
    try {
      task.passesIdle = await server.request('idle', { task: task.id, opening }, z.boolean().nullable());
      return { task, notes: [] };
    } catch (error) {
      if (!(error instanceof InconclusiveError)) throw error;
      return { task, notes: [`tau2 cannot grade task ${task.id}: ${lastLines(error.message, 1)}`] };
    }
  }

  async function select(spec: string): Promise<Selection> {
    const first = /^first:([1-9]\d*)$/i.exec(spec.trim())?.[1];
    const { set, ids } = first
      ? { set: null, ids: (sets.get('dev') ?? []).slice(0, Number(first)) }
      : resolveSpec(spec, { suite: name, sets, ids: [...sources.keys()], also: 'first:N' });
    const chosen = ids.flatMap((id) => sources.get(id) ?? []);
    if (chosen.length === 0) throw new EmptySetError(`The set dev of ${name} is empty. Choose another set.`);
    for (const source of chosen) if (!prepared.has(source.id)) prepared.set(source.id, await prepare(source));
    const entries = ids.flatMap((id) => prepared.get(id) ?? []);
    const tasks = entries.map(({ task }) => task);
    const control = set === 'dev3' ? controlNotes(tasks, about.writeTools) : [];
    return {
      set,
      tasks,
      notes: [...suiteNotes, ...control, ...notesOn(chosen), ...entries.flatMap((e) => e.notes)],
    };
  }

  return {
    name,
    domain: about.domain,
    dataHash: digestOf(content),
    taskFiles: globSync('tau2/domains/*/tasks*.json', { cwd: data, absolute: true }),
    pinned,
    policy: about.policy,
    tools: about.tools,
    writeTools: about.writeTools,
    handOffTools: about.tools
      .map((tool) => tool.function.name)
      .filter((tool) => tool.includes('transfer_to_human')),
    userGuidelines: about.userGuidelines ?? userGuidelines(),
    sets: [...sets.keys()],
    select,
    async open({ id }) {
      const source = sources.get(id);
      if (!source) throw new UsageError(`${name} has no task ${id}. Check --data.`);
      const history = historyOf(source);
      const userTools = about.userTools.filter(
        (tool) => source.user_tools?.includes(tool.function.name) ?? true,
      );
      return {
        ...openEnvironment(server, id),
        ...(history.length > 0 && { history }),
        ...(userTools.length > 0 && { userTools }),
      };
    },
    close: () => server.close(),
  };
}

/** `domain` is a name in tau2's registry, or a Python file. `data` is the `--data` folder, when one was given. */
export async function openPythonSuite(domain: string, data: string | undefined): Promise<Suite> {
  const isFile = domain.endsWith('.py');
  const name = isFile ? locate(domain) : domain.toLowerCase();
  if (isFile && !existsSync(name)) throw new UsageError(`There is no file ${name}. Check --suite.`);
  const folders = dataFolders(data);
  const server = new Server({ name, data: folders });
  try {
    const about = await server.request('describe', {}, descriptionSchema);
    const passedOver = folders[0] && folders[0] !== about.data;
    const remarks = passedOver
      ? [`TAU2_DATA_DIR has no ${name}, so the data of tau2's checkout is used.`]
      : [];
    return suiteOf(`tau2:${isFile ? domain : name}`, server, about, [...remarks, ...about.notes]);
  } catch (error) {
    await server.close();
    throw error;
  }
}
