import type { Chart, ChartConfiguration, Plugin } from 'chart.js';
import { fraction, mebibytes, rate } from '../../../util/format.js';
import { clip } from '../../../util/text.js';
import type { MemoryCurve, PageCell, PageData, PastRun } from '../view.js';
import { colour, draw, seriesColour } from './canvas.js';
import { costChart } from './cost-chart.js';

const percentTick = (value: string | number): string => `${Math.round(Number(value) * 100)}%`;
const mebibyteTick = (value: string | number): string => `${value} MiB`;
const actionShare = ({ matched, expected }: PageCell | PastRun): number | null =>
  matched !== null && expected > 0 ? matched / expected : null;
const BAR = 14;
/** Bars sit low in their rows, under their labels. */
const LABEL_RISE = 15;

type Point = [x: number, y: number];

function stroke({ ctx }: Chart, from: Point, to: Point, dash: number[] = []): void {
  ctx.setLineDash(dash);
  ctx.beginPath();
  ctx.moveTo(...from);
  ctx.lineTo(...to);
  ctx.stroke();
}

interface Bar {
  label: string;
  share: number | null;
  figure: string;
  interval?: [number, number] | null;
  floor?: number | null;
}

/** Puts each bar's name and figure above it, where a long name has room, and its interval and floor on it. */
function annotations(bars: Bar[]): Plugin<'bar'> {
  const annotate = (chart: Chart, { label, figure, interval, floor }: Bar, y: number): void => {
    const { ctx, chartArea, scales } = chart;
    const xOf = (share: number): number => scales.x!.getPixelForValue(share);
    const room = chartArea.width - ctx.measureText(figure).width - 16;
    let name = label;
    while (name.length > 4 && ctx.measureText(name).width > room)
      name = clip(label, Math.floor(name.length * 0.9));
    ctx.textAlign = 'left';
    ctx.fillText(name, chartArea.left, y - LABEL_RISE);
    ctx.textAlign = 'right';
    ctx.fillText(figure, chartArea.right, y - LABEL_RISE);
    if (floor != null) stroke(chart, [xOf(floor), y - 9], [xOf(floor), y + 13], [3, 2]);
    if (!interval) return;
    stroke(chart, [xOf(interval[0]), y], [xOf(interval[1]), y]);
    for (const end of interval) stroke(chart, [xOf(end), y - 4], [xOf(end), y + 4]);
  };
  return {
    id: 'annotations',
    beforeDatasetsDraw(chart) {
      const { left, width } = chart.chartArea;
      chart.ctx.fillStyle = colour('track');
      for (const { y } of chart.getDatasetMeta(0).data) chart.ctx.fillRect(left, y - BAR / 2, width, BAR);
    },
    afterDatasetsDraw(chart) {
      const [ink, font] = [colour('ink'), `13px ${getComputedStyle(document.body).fontFamily}`];
      chart.ctx.save();
      Object.assign(chart.ctx, {
        fillStyle: ink,
        strokeStyle: ink,
        lineWidth: 1.5,
        font,
        textBaseline: 'alphabetic',
      });
      chart.getDatasetMeta(0).data.forEach(({ y }, index) => annotate(chart, bars[index]!, y));
      chart.ctx.restore();
    },
  };
}

function barChart(bars: Bar[]): ChartConfiguration<'bar'> {
  const backgroundColor = bars.map((_, index) => seriesColour(index));
  return {
    type: 'bar',
    data: {
      labels: bars.map(({ label }) => label),
      datasets: [{ data: bars.map(({ share }) => share), backgroundColor, barThickness: BAR }],
    },
    options: {
      indexAxis: 'y',
      events: [],
      layout: { padding: { top: 10, left: 1, right: 1 } },
      scales: {
        x: {
          min: 0,
          max: 1,
          grid: { drawOnChartArea: false, tickLength: 4 },
          ticks: { stepSize: 0.25, callback: percentTick, align: 'inner', maxRotation: 0 },
        },
        y: { display: false },
      },
      plugins: { legend: { display: false } },
    },
    plugins: [annotations(bars)],
  };
}

const figureOf = ({ complete }: PageCell, text: string): string => (complete ? text : `incomplete: ${text}`);

const passBar = (cell: PageCell): Bar => ({
  ...cell,
  share: cell.pass1,
  figure:
    cell.pass1 === null ? 'no rewards' : figureOf(cell, `${cell.ungraded ? '≥' : ''}${rate(cell.pass1)}`),
});

function actionBar(cell: PageCell): Bar {
  const figure = cell.expected === 0 ? 'none expected' : figureOf(cell, fraction(cell));
  return { label: cell.label, share: actionShare(cell), figure };
}

export function memoryChart(
  curves: { label: string; cell: number; memory: MemoryCurve }[],
): ChartConfiguration<'line'> {
  const datasets = curves
    .filter(({ memory }) => memory.length > 0)
    .map(({ label, cell, memory }) => ({
      label: clip(label, 40),
      data: memory.map(([x, y]) => ({ x, y })),
      borderColor: seriesColour(cell),
      backgroundColor: seriesColour(cell),
      borderWidth: 2,
      pointRadius: memory.length > 2 ? 0 : 3,
    }));
  return {
    type: 'line',
    data: { datasets },
    options: {
      interaction: { mode: 'nearest', intersect: false },
      scales: {
        x: {
          type: 'linear',
          min: 0,
          title: { display: true, text: 'seconds into the episode' },
          ticks: { maxTicksLimit: 8 },
        },
        y: { beginAtZero: true, ticks: { callback: mebibyteTick, maxTicksLimit: 6 } },
      },
      plugins: { legend: { align: 'end', labels: { boxWidth: 10, boxHeight: 10 } } },
    },
  };
}

function historyChart(runs: PastRun[], cell: number, what: 'actions' | 'memory'): ChartConfiguration<'line'> {
  const marks = runs.map(({ dirty }) => (dirty ? colour('warn-mark') : seriesColour(cell)));
  const dataset = {
    data: runs.map((run) => (what === 'memory' ? run.peakRssMiB : actionShare(run))),
    borderColor: seriesColour(cell),
    borderWidth: 1.5,
    pointBackgroundColor: marks,
    pointBorderColor: marks,
    pointStyle: runs.map(({ dirty }) => (dirty ? 'triangle' : 'circle')),
    pointRadius: runs.map(({ dirty }) => (dirty ? 6 : 4)),
    clip: false as const,
  };
  const describe = (run: PastRun): string =>
    (what === 'memory' ? `${mebibytes(run.peakRssMiB)} MiB` : `${fraction(run)} actions`) +
    (run.marks && `, ${run.marks}`);
  return {
    type: 'line',
    data: {
      labels: runs.map(({ when, tasks }) => [when.slice(5, 16), clip(tasks, 16)]),
      datasets: [dataset],
    },
    options: {
      layout: { padding: { top: 8 } },
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: { offset: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 12 } },
        y: {
          min: 0,
          ...(what === 'actions' ? { max: 1 } : { grace: '10%' }),
          ticks: { callback: what === 'actions' ? percentTick : mebibyteTick, maxTicksLimit: 5 },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: { callbacks: { label: ({ dataIndex }) => describe(runs[dataIndex]!) } },
      },
    },
  };
}

export function drawOverviewCharts({ cells, costPlot }: PageData): void {
  if (costPlot) draw('cost-chart', () => costChart(costPlot));
  draw('pass-chart', () => barChart(cells.map(passBar)));
  draw('action-chart', () => barChart(cells.map(actionBar)));
  draw('memory-chart', () => memoryChart(cells.map((cell, index) => ({ ...cell, cell: index }))));
  for (const [index, { history }] of cells.entries()) {
    for (const what of ['actions', 'memory'] as const)
      draw(`history-${what}-${index}`, () => historyChart(history, index, what));
  }
}
