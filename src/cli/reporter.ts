/** Notices, questions and progress on stderr. Progress is one line that rewrites itself on a terminal, plain lines elsewhere. */
import { clip, printable } from '../util/text.js';
import { isLostEpisode } from '../records/episode.js';
import type { Reporter } from '../run/setup.js';
import { notify } from './output.js';

const CLEAR_LINE = '\r\x1b[2K';
/** A log gets about this many lines, plus one for each lost episode. */
const PLAIN_LINES = 50;

/** Enter means yes. Ctrl-C and Ctrl-D mean no. */
async function confirm(question: string): Promise<boolean> {
  const { createInterface } = await import('node:readline');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.on('close', () => resolve(false));
    terminal.question(`${printable(question)} [Y/n] `, (answer) => {
      resolve(/^(y|yes|)$/i.test(answer.trim()));
      terminal.close();
    });
  });
}

export function stderrReporter(): Reporter {
  const live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  let status = '';
  const draw = (): void => {
    if (live) process.stderr.write(CLEAR_LINE + clip(printable(status), (process.stderr.columns || 80) - 1));
  };
  const notice = (text: string): void => {
    if (live) process.stderr.write(CLEAR_LINE);
    notify(text);
    draw();
  };

  return {
    notice,
    confirm: process.stdin.isTTY && process.stderr.isTTY ? confirm : undefined,
    progress(total) {
      const startMs = performance.now();
      let done = 0;
      let lost = 0;
      let last = '';
      const refresh = (): void => {
        const seconds = Math.round((performance.now() - startMs) / 1000);
        status = `${done}/${total} episodes, ${lost} lost, ${seconds} s${last && ` · ${last}`}`;
        draw();
      };
      const timer = live ? setInterval(refresh, 1000).unref() : undefined;
      refresh();
      return {
        add({ task, trial, ending, reward }, { harness, model }) {
          done++;
          const isLost = isLostEpisode({ ending, reward });
          if (isLost) lost++;
          const score = isLost ? 'lost' : `reward ${reward ?? 'unknown'}`;
          last = `${harness} (${model}) task ${task}${trial > 0 ? ` trial ${trial}` : ''}: ${ending}, ${score}`;
          if (live) refresh();
          else if (isLost || done === total || done % Math.ceil(total / PLAIN_LINES) === 0) {
            notify(`[${done}/${total}] ${last}`);
          }
        },
        close() {
          clearInterval(timer);
          status = '';
          draw();
        },
      };
    },
  };
}
