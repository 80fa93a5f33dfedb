/** What stands above a task's transcripts: its scenario, and a card for each episode. */
import { counted } from '../../../util/text.js';
import type { Anchor } from '../../../records/anchor.js';
import {
  badge,
  block,
  type Content,
  folded,
  type Html,
  html,
  list,
  muted,
  wrappable,
} from '../../render/markup.js';
import { type ActionView, anchorOf, type DifferenceView, type PageEpisode } from '../view.js';
import { seriesStyle } from './canvas.js';
import { patchHtml } from './requests.js';
import type { Shown } from './transcript.js';

const jump = ({ link }: Shown, anchor: Anchor, text: string): Html =>
  html`<a class="jump" href="${link(anchor)}">${text}</a>`;

/** Short values share a line with their path, and long ones wrap to lines of their own. */
function differences(rows: DifferenceView[], actualIs: string): Content {
  const value = (style: string, name: string, text: string | null): Html => {
    const content = html`<span class="who">${name}</span> <code>${wrappable(text ?? 'nothing')}</code>`;
    return html`<span class="value ${style}">${content}</span>`;
  };
  const row = ({ path, expected, actual }: DifferenceView): Html => {
    const values = [value('passed', 'expected', expected), ' ', value('failed', actualIs, actual)];
    return html`<code>${wrappable(path)}</code> <span class="values">${values}</span>`;
  };
  return list(rows.map(row), 'diff plain');
}

function action(view: ActionView, shown: Shown): Content {
  const { name, arguments: args, by, matched, cause, decision, mistake, call } = view;
  const toCall = call && jump(shown, call, matched ? 'Go to the call' : 'Go to the nearest call');
  const line = [
    matched === null
      ? badge('lost', shown.view.ran ? 'unknown' : 'not run')
      : matched
        ? badge('passed', 'matched')
        : badge('failed', 'missed'),
    html`<code class="name">${name}</code> ${by === 'user' && badge('', 'by the user')}`,
    html`<code class="args">${args}</code>`,
  ];
  const why = [
    cause !== null && `Cause: ${cause}. `,
    mistake !== null && jump(shown, { decision: mistake }, `Go to the mistake (decision ${mistake})`),
    decision !== null &&
      decision !== mistake &&
      jump(shown, { decision }, `Go to where it stopped (decision ${decision})`),
    !matched && toCall,
  ].filter(Boolean);
  return [
    folded(line, [block(args), matched && toCall], 'action'),
    differences(view.differences, 'nearest call'),
    why.length > 0 && html`<p class="small">${why}</p>`,
  ];
}

function conduct(shown: Shown): Content {
  const rows = shown.view.steps.flatMap((step) =>
    step.kind === 'choice'
      ? []
      : step.remarks.map(
          ({ label, turn, text }) =>
            html`${badge('failed', label)} ${wrappable(text)}
            ${jump(shown, { turn, ...anchorOf(step) }, `Go to turn ${turn}`)}`,
        ),
  );
  return rows.length > 0 && [html`<h3>Conduct</h3>`, list(rows, 'plain small')];
}

function signposts(shown: Shown): Content {
  const { departure, rejections, workspace } = shown.view;
  const refused = rejections.reduce((sum, { times, notKeptAfter = 0 }) => sum + times + notKeptAfter, 0);
  return [
    departure.step === null
      ? !workspace && html`<p class="muted small">${wrappable(departure.text)}</p>`
      : html`<p class="small">
          ${wrappable(departure.text)} ${jump(shown, { at: 'divergence' }, 'Go to the first divergence')}
        </p>`,
    refused > 0 &&
      html`<p class="small">
        ${badge('failed', counted(refused, 'refused request'))}
        ${jump(shown, { rejection: 1 }, 'Go to the first')}
      </p>`,
  ];
}

function expectations(shown: Shown): Html {
  const { actions, stateDiff } = shown.view;
  const rows = actions.map((one) => action(one, shown));
  const state = stateDiff === null ? 'Not known.' : 'None: the end state is the expected one.';
  return html`<h3>Expected actions</h3>
    ${list(rows, 'plain') || muted('None.')}
    <h3>Database difference</h3>
    ${differences(stateDiff ?? [], 'actual') || muted(state)}`;
}

/** With more changed files than this, each patch waits to be opened. */
const OPEN_PATCHES = 2;

function workDone(
  { changes, testLog }: NonNullable<PageEpisode['workspace']>,
  outcome: PageEpisode['outcome'],
): Html {
  const files = (changes?.files ?? []).map(({ path, status, patch }, _, all) =>
    folded(
      [badge('', status), html`<code class="name">${wrappable(path)}</code>`],
      patch === null ? muted('Not text, or too large to show.') : patchHtml(patch.trimEnd().split('\n')),
      'action',
      all.length <= OPEN_PATCHES,
    ),
  );
  return html`<h3>Changes to the workspace</h3>
    ${list(files, 'plain') || muted(changes ? 'None.' : 'Not known.')}
    ${changes && changes.more > 0 && muted(`And ${counted(changes.more, 'more file')}.`)}
    ${testLog?.trim() && folded("The tests' log", block(testLog), 'test-log', outcome !== 'passed')}`;
}

export function card(shown: Shown): Html {
  const { view, cell } = shown;
  const { label, model, outcome, facts, notes, workspace, output } = view;
  return html`<section class="card episode" style="${seriesStyle(cell)}">
    <h2>
      ${label} ${badge(outcome, view.ran ? outcome : 'not run')} <span class="muted small">${model}</span>
    </h2>
    <p class="muted small">${facts.join(' · ')}</p>
    ${list(notes.map(wrappable), 'notes')} ${signposts(shown)} ${conduct(shown)}
    ${workspace ? workDone(workspace, outcome) : expectations(shown)}
    ${output.map(({ stream, text }) => folded(`The harness's ${stream}`, block(text), '', outcome === 'lost'))}
  </section>`;
}

export function scenarios(views: PageEpisode[]): Content {
  const same = views.every(({ scenario }) => scenario === views[0]?.scenario);
  return (same ? views.slice(0, 1) : views).map(({ scenario, label }) => {
    if (scenario === '') return null;
    const line = html`<strong>Scenario${!same && ` in ${label}`}</strong
      ><span class="args">${scenario}</span>`;
    return folded(line, html`<p class="question">${scenario}</p>`, 'card scenario');
  });
}
