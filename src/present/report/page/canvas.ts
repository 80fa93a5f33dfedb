/** Chart.js, set up once: the parts that the report uses, in the colours of the page's current scheme. */
import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

const SERIES = 6;
const drawn = new Map<string, { chart: Chart; redraw(): void }>();

export const colour = (name: string): string =>
  getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
/** The `style` that gives an element its cell's colour. */
export const seriesStyle = (cell: number): string => `--series: var(--series-${cell % SERIES})`;
export const seriesColour = (cell: number): string => colour(`series-${cell % SERIES}`);

/** Draws on the canvas with this id, if the page has one. `configure` runs again when the scheme changes. */
export function draw(
  id: string,
  configure: () => ChartConfiguration<'bar'> | ChartConfiguration<'line'>,
): void {
  drawn.get(id)?.chart.destroy();
  drawn.delete(id);
  const canvas = document.getElementById(id);
  if (!(canvas instanceof HTMLCanvasElement)) return;
  const { defaults } = Chart;
  Object.assign(defaults, {
    color: colour('muted'),
    borderColor: colour('line'),
    animation: false,
    maintainAspectRatio: false,
  });
  defaults.font.family = getComputedStyle(document.body).fontFamily;
  drawn.set(id, {
    chart: new Chart(canvas, configure() as ChartConfiguration),
    redraw: () => draw(id, configure),
  });
}

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
  for (const { redraw } of Array.from(drawn.values())) redraw();
});
