/** Each entry of the browser's history keeps the reader's place, for Back, Forward and a reload. */
import { byId } from './dom.js';

export interface Spot {
  scroll: number;
  /** The task grid scrolls by itself. */
  grid: { left: number; top: number; isWhole: boolean };
  /** The transcript that a phone shows. */
  side: string | undefined;
}

/** Browsers limit how often an entry may be rewritten. */
const SETTLE_MS = 150;

const gridBox = (): Element => document.querySelector('#tasks .scroll')!;

export const savedSpot = (): Spot | null => history.state as Spot | null;

function save(): void {
  const { scrollLeft: left, scrollTop: top } = gridBox();
  const spot: Spot = {
    scroll: scrollY,
    grid: { left, top, isWhole: byId('more-tasks').hidden === true },
    side: document.querySelector<HTMLInputElement>('[name=side]:checked')?.value,
  };
  history.replaceState(spot, '');
}

export function returnTo({ scroll, grid: { left, top }, side }: Spot): void {
  const tab = document.querySelector<HTMLInputElement>(`[name=side][value="${Number(side)}"]`);
  if (tab) tab.checked = true;
  gridBox().scrollTo(left, top);
  scrollTo(0, scroll);
}

/** The browser's own restoring comes too soon: a task and a searched grid are built after their data is unpacked. */
export function keepSpots(): void {
  history.scrollRestoration = 'manual';
  let timer: ReturnType<typeof setTimeout> | undefined;
  const saveSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(save, SETTLE_MS);
  };
  addEventListener('scroll', saveSoon, { capture: true, passive: true });
  addEventListener('hashchange', () => clearTimeout(timer));
  addEventListener('click', ({ target }) => target instanceof Element && target.closest('a') && save(), true);
  addEventListener('beforeunload', save);
}
