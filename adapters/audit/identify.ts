/** Tells a JSON file's format by its top-level keys, reading no further than the first that says. */
import { UsageError } from '../../src/util/errors.js';
import { isObject } from '../../src/util/json.js';
import { readChunks } from './bytes.js';
import { BARE_LIST, splitObject, unreadFormat } from './split.js';

export type FileKind = 'tau2' | 'job' | 'trial' | 'atif' | 'terminal-bench' | 'terminal-bench-plan';

/** A Harbor job and a trial each have two files, `config.json` and `result.json`. */
const KINDS = new Map<string, FileKind>([
  [BARE_LIST, 'tau2'],
  ['simulations', 'tau2'],
  ['n_total_trials', 'job'],
  ['job_name', 'job'],
  ['task_name', 'trial'],
  ['trials_dir', 'trial'],
  ['steps', 'atif'],
  ['is_resolved', 'terminal-bench'],
  ['agent_name', 'terminal-bench-plan'],
]);

const UNREAD = new Map([
  ['eval', 'an Inspect log'],
  ['trajectory_format', "a trajectory in mini-swe-agent's own format"],
  ['trajectory', "a trajectory in SWE-agent's own format"],
  ['projectHash', "a session in Gemini CLI's own format"],
  ['total_instances', 'a SWE-bench report'],
  ['n-shot', 'a result file of lm-evaluation-harness'],
]);

function kindOf(key: string, value: unknown): FileKind | undefined {
  if (key === 'info' && isObject(value) && 'agent_info' in value) return 'tau2';
  if (key === 'schema_version' && /^ATIF/i.test(String(value))) return 'atif';
  if (key === 'results' && Array.isArray(value)) return 'terminal-bench';
  return KINDS.get(key);
}

/** For a format that is known and not read, gives the error that refuses it. `null` is any other object. */
export async function identify(path: string): Promise<FileKind | UsageError | null> {
  for await (const piece of splitObject(readChunks(path), path, 'simulations')) {
    if (piece.kind === 'item') return 'tau2';
    const unread = UNREAD.get(piece.key);
    const kind = unread === undefined ? kindOf(piece.key, piece.value) : unreadFormat(path, unread);
    if (kind !== undefined) return kind;
  }
  return null;
}
