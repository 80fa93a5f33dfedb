/** What importing noticed: about each file, and about how far the files can be compared. */
import { clip, counted } from '../../../src/util/text.js';
import type { Finding } from '../../../src/records/manifest.js';
import { scoringHash } from '../../../src/records/task.js';
import type { ImportedFile } from './import-file.js';

export type NamedFile = ImportedFile & { name: string };

function listed(ids: readonly string[]): string {
  const distinct = [...new Set(ids)];
  const shown = distinct.slice(0, 5).map((id) => clip(id, 40));
  return (
    shown.join(', ') + (distinct.length > shown.length ? ` and ${distinct.length - shown.length} more` : '')
  );
}

const varies = <T>(items: readonly T[], valueOf: (item: T) => unknown): boolean =>
  new Set(items.map(valueOf)).size > 1;

function aboutFile({ name, model, misfits, oddities, tauBench }: NamedFile): Finding[] {
  const finding = (code: Finding['code'], message: string): Finding => ({
    code,
    harness: name,
    model,
    task: null,
    message,
  });
  const misfit =
    `${counted(misfits.length, 'conversation does', 'conversations do')} not fit the task id given (${listed(misfits)}): ` +
    "the user or tau2's checks belong to another task. Figures for these are unreliable; check how the file was made.";
  const absent = tauBench?.absentTasks ?? [];
  const unknown = `Every run of ${absent.length === 1 ? 'task' : 'tasks'} ${listed(absent)} raised an error, so the file lacks what was expected there. The count of expected actions is too low.`;
  return [
    ...(absent.length > 0 ? [finding('tasks_absent', unknown)] : []),
    ...(misfits.length > 0 ? [finding('task_id_mismatch', misfit)] : []),
    ...oddities.map((sentence) => finding('irregular_trials', sentence)),
  ];
}

function taskDifference(files: readonly NamedFile[]): string | null {
  const ids = [...new Set(files.flatMap(({ tasks }) => [...tasks.keys()]))];
  const shared = ids.filter((id) => files.every(({ tasks }) => tasks.has(id)));
  const changed = shared.filter((id) => varies(files, ({ tasks }) => scoringHash(tasks.get(id)!.task)));
  const parts = [
    varies(files, ({ domain }) => domain) && `their domains are ${listed(files.map(({ domain }) => domain))}`,
    shared.length < ids.length && `${shared.length} of ${counted(ids.length, 'task id')} are in every file`,
    changed.length > 0 &&
      `the same id holds another scenario or other expected actions for ${listed(changed)}`,
  ].filter((part) => part !== false);
  return parts.length > 0
    ? `The files' tasks differ: ${parts.join('; ')}. Their totals are not comparable.`
    : null;
}

function betweenFiles(files: readonly NamedFile[]): Finding[] {
  const each = (valueOf: (file: NamedFile) => string): string =>
    files.map((file) => `${file.name}: ${valueOf(file)}`).join('; ');
  const userOf = ({ solo, userModel }: NamedFile): string => (solo ? 'no user' : (userModel ?? 'unknown'));
  const modelsDiffer = varies(files, ({ model }) => model);
  const messages = {
    models_differ:
      modelsDiffer &&
      `The files' models differ (${each(({ model }) => model)}), so a difference is not the loop's alone.`,
    model_settings_differ:
      !modelsDiffer &&
      varies(files, ({ sampling }) => sampling) &&
      "The files share a model but not its sampling settings, such as temperature, so a difference is not the loop's alone.",
    users_differ:
      varies(files, userOf) &&
      `The files' users differ (${each(userOf)}), and the user's model moves scores too.`,
    tasks_differ: taskDifference(files),
  };
  return (Object.entries(messages) as [keyof typeof messages, string | false | null][]).flatMap(
    ([code, message]) => (message ? [{ code, harness: null, model: null, task: null, message }] : []),
  );
}

export function warningsOf(files: readonly NamedFile[]): Finding[] {
  return [...betweenFiles(files), ...files.flatMap(aboutFile)];
}

/** What a reader must know about the figures, as sentences. */
export function notesOf(files: readonly NamedFile[]): string[] {
  const notes = files.flatMap(({ name, notRegraded, extras, db, tasks }) => [
    // An earlier audit's reason for not regrading need not hold now. Exports of format 1 hold it only as this note.
    ...(extras?.suite.notes.filter((note) => !/\bnot regraded: /i.test(note)) ?? []),
    ...(notRegraded ? [`${files.length > 1 ? `${name} is not` : 'Not'} regraded: ${notRegraded}`] : []),
    ...(!db && !extras && [...tasks.values()].every(({ task }) => task.passesIdle !== null)
      ? ['The do-nothing floor is read from the tasks, taking each expected write to change the database.']
      : []),
  ]);
  return [...new Set(notes)];
}
