/** The reader's place in a task: going to the step that an address names, and staying there on a change of loop. */
import { ANCHORS } from '../../../records/anchor.js';

const tabOf = (side: unknown): HTMLInputElement | null =>
  document.querySelector(`[name=side][value="${Number(side)}"]`);

/** On a phone the target may be in the transcript that is not shown. */
function reveal(target: HTMLElement): void {
  for (let fold = target.closest('details'); fold; fold = fold.parentElement!.closest('details'))
    fold.open = true;
  target.classList.add('target');
  target.scrollIntoView({ block: target.offsetHeight < innerHeight / 2 ? 'center' : 'start' });
  (target.querySelector('summary') ?? target).focus({ preventScroll: true });
}

/** Shows the episode on this side, at the address's anchor. False when it has no such step. */
export function goTo(side: number, address: URLSearchParams): boolean {
  document.querySelector('.target')?.classList.remove('target');
  const tab = tabOf(side);
  if (tab) tab.checked = true;
  const name = ANCHORS.find((anchor) => address.has(anchor));
  const wanted = name
    ? `${name}-${Number(address.get(name))}`
    : address.get('at') === 'divergence' && 'divergence';
  if (!wanted) return true;
  const found = [
    ...document.querySelectorAll<HTMLElement>(`.steps[data-side="${side}"] [data-at~="${wanted}"]`),
  ];
  // A link that gives a turn is mostly a link to what was remarked there.
  const target = found.find((step) => address.has('turn') && step.matches('.remark')) ?? found[0];
  if (target) reveal(target);
  return target !== undefined;
}

/** A step can be taller than the screen, and its text can scroll by itself. With no step, the words are the scenario's. */
export function showFound(found: readonly Range[]): void {
  const holder = document.querySelector('.target') ?? document.querySelector('.scenario');
  const range = found.find(
    ({ startContainer: text }) => holder?.contains(text) && !text.parentElement!.closest('.args'),
  );
  if (!range) return;
  if (holder instanceof HTMLDetailsElement) holder.open = true;
  const box = range.startContainer.parentElement!.closest('pre');
  box?.scrollBy(
    0,
    range.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 2,
  );
  const { top, bottom } = range.getBoundingClientRect();
  if (top < innerHeight / 6 || bottom > innerHeight) scrollBy(0, top - innerHeight / 2);
}

/**
 * The two transcripts share their rows, but not the rows' heights. So a switch keeps the row at the top of the
 * screen and the way into it, and a switch straight back returns to the very spot.
 */
export function keepPlaceOnSwitch(tabs: HTMLElement): void {
  let place: { row: Element; share: number; from: number } | null = null;
  let last: { from: number; to: number } | null = null;
  const top = (): number => tabs.offsetHeight;
  const note = (): void => {
    const row = [...document.querySelectorAll('.sides')].find(
      (one) => one.getBoundingClientRect().bottom > top(),
    );
    const box = row?.getBoundingClientRect();
    place =
      row && box && box.top < top() ? { row, share: (top() - box.top) / box.height, from: scrollY } : null;
  };
  // Both come before the radio changes.
  tabs.addEventListener('pointerdown', note);
  tabs.addEventListener('keydown', note);
  tabs.addEventListener('change', () => {
    const box = place?.row.getBoundingClientRect();
    if (!place || !box) return;
    const isReturn = last !== null && Math.abs(last.to - place.from) < 2;
    scrollTo(0, isReturn ? last!.from : scrollY + box.top + place.share * box.height - top());
    last = { from: place.from, to: scrollY };
  });
}
