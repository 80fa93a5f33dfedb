/** Score against cost: a point for each loop, with the 95% interval of both. */
import type { ChartConfiguration, Plugin, PointStyle } from 'chart.js';
import { dollars, grouped, percent } from '../../../util/format.js';
import { clip } from '../../../util/text.js';
import type { CostPlot } from '../view.js';
import { seriesColour } from './canvas.js';

/** Colours repeat after six loops, and these after five. */
const SHAPES: PointStyle[] = ['circle', 'rect', 'triangle', 'rectRot', 'rectRounded'];

function intervals({ points }: CostPlot): Plugin<'line'> {
  return {
    id: 'intervals',
    beforeDatasetsDraw({ ctx, scales: { x, y } }) {
      ctx.save();
      ctx.lineWidth = 1.5;
      for (const { cell, cost, costInterval, pass1, passInterval } of points) {
        const [atX, atY] = [x!.getPixelForValue(cost), y!.getPixelForValue(pass1)];
        ctx.strokeStyle = seriesColour(cell);
        ctx.beginPath();
        for (const end of passInterval?.map((share) => y!.getPixelForValue(share)) ?? []) {
          ctx.moveTo(atX, atY);
          ctx.lineTo(atX, end);
          ctx.moveTo(atX - 4, end);
          ctx.lineTo(atX + 4, end);
        }
        for (const end of costInterval?.map((value) => x!.getPixelForValue(value)) ?? []) {
          ctx.moveTo(atX, atY);
          ctx.lineTo(end, atY);
          ctx.moveTo(end, atY - 4);
          ctx.lineTo(end, atY + 4);
        }
        ctx.stroke();
      }
      ctx.restore();
    },
  };
}

export function costChart(plot: CostPlot): ChartConfiguration<'line'> {
  const { unit, points } = plot;
  const amount = unit === 'dollars' ? dollars : grouped;
  const datasets = points.map(({ cell, label, cost, pass1 }) => ({
    label: clip(label, 40),
    data: [{ x: cost, y: pass1 }],
    backgroundColor: seriesColour(cell),
    borderColor: seriesColour(cell),
    pointStyle: SHAPES[cell % SHAPES.length],
    pointRadius: 6,
    pointHoverRadius: 8,
    clip: false as const,
  }));
  return {
    type: 'line',
    data: { datasets },
    options: {
      layout: { padding: { top: 10, right: 8 } },
      interaction: { mode: 'nearest', intersect: false },
      scales: {
        x: {
          type: 'linear',
          min: 0,
          suggestedMax: Math.max(...points.map(({ cost, costInterval }) => costInterval?.[1] ?? cost)),
          title: {
            display: true,
            text: unit === 'dollars' ? 'cost an episode' : 'prompt characters an episode',
          },
          ticks: { callback: (value) => amount(Number(value)), maxTicksLimit: 6, maxRotation: 0 },
        },
        y: { min: 0, max: 1, ticks: { callback: (value) => percent(Number(value)), stepSize: 0.25 } },
      },
      plugins: {
        legend: { position: 'bottom', onClick: () => {}, labels: { usePointStyle: true, boxHeight: 8 } },
        tooltip: {
          callbacks: {
            title: () => '',
            label: ({ datasetIndex }) => {
              const { label, pass1, cost } = points[datasetIndex]!;
              return `${label}: ${percent(pass1)} for ${amount(cost)}`;
            },
          },
        },
      },
    },
    plugins: [intervals(plot)],
  };
}
