/** A suite's task sets, and what is wrong with its tasks. */
import type { SetSurvey, SuiteSurvey, TaskProblem } from '../../records/survey.js';
import { listed, UNKNOWN } from '../../util/format.js';
import { clip, counted } from '../../util/text.js';
import { type Block, type Document, listBlock } from '../document.js';

const HEAD = ['set', 'tasks', 'expected\nactions', 'writes', 'doing nothing\npasses', 'held out', 'seen by'];

function floorText({ tasks, floor }: SetSurvey): string {
  if (tasks === 0) return UNKNOWN;
  if (floor.unknown > 0) return `${floor.passed} to ${floor.passed + floor.unknown} of ${tasks}`;
  return `${floor.passed}/${tasks} (${Math.round((100 * floor.passed) / tasks)}%)`;
}

function rowOf(set: SetSurvey): string[] {
  const { name, tasks, expectedActions, writes, heldout, exposure } = set;
  const seen = Object.entries(exposure).map(([harness, count]) => `${clip(harness, 16)} ${count}/${heldout}`);
  const seenBy = heldout === 0 ? UNKNOWN : listed(seen, 60) || 'nobody';
  return [name, tasks, expectedActions, writes, floorText(set), heldout, seenBy].map((cell) =>
    String(cell ?? UNKNOWN),
  );
}

const expectsActions = ({ sets }: SuiteSurvey): boolean => sets.every((set) => set.expectedActions !== null);

function checkBlocks(survey: SuiteSurvey): Block[] {
  const { problems, passIdle } = survey;
  const sound = expectsActions(survey)
    ? 'The schema holds, and every expected action succeeds.'
    : 'Doing nothing passes no task, and every solution passes.';
  const items = problems.map(({ task, message, place }) => ({
    text: `${place ? `${place}: ` : ''}task ${task}: ${message}`,
  }));
  const lines = [
    problems.length === 0 && sound,
    passIdle.length > 0 &&
      expectsActions(survey) &&
      `Doing nothing passes: ${listed(passIdle)}. Give each a write or required information.`,
  ];
  return [
    ...listBlock(counted(problems.length, 'problem'), items),
    { lines: lines.filter((line) => line !== false) },
  ];
}

function problemNotes(survey: SuiteSurvey): string[] {
  const { sets, problems } = survey;
  const tasksOf = (some: TaskProblem[]): string => listed([...new Set(some.map(({ task }) => task))]);
  const failing = problems.filter(({ code }) => code === 'action_fails');
  const others = tasksOf(problems.filter(({ code }) => code !== 'action_fails'));
  const where = tasksOf(failing);
  return [
    sets.some(({ failingActions }) => failingActions === null)
      ? 'So many tasks are not played for a listing. --check plays them.'
      : !expectsActions(survey)
        ? '--check plays their solutions.'
        : `Expected actions that fail when played: ${failing.length}${where && ` (tasks ${where}). --check says why`}.`,
    ...(others ? [`These tasks have other problems, which --check explains: ${others}.`] : []),
  ];
}

export function tasksDocument(survey: SuiteSurvey, check: boolean): Document {
  const { suite, dataHash, sets } = survey;
  const notes = [...new Set(sets.flatMap((set) => set.notes))];
  if (sets.some(({ floor }) => floor.unknown > 0))
    notes.push(
      'A range means that some rewards are unknown: a test gave none, or a check such as a grader model was not run.',
    );
  if (!check) notes.push(...problemNotes(survey));
  return {
    title: `Suite ${suite}, data ${dataHash}`,
    blocks: [
      { grid: { head: HEAD, rows: sets.map(rowOf), textColumns: 1 } },
      { lines: notes },
      ...(check ? checkBlocks(survey) : []),
    ],
  };
}
