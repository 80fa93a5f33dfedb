import { EXIT } from '../../util/errors.js';
import { pickNames } from '../../app/select-cells.js';
import { FORMAT_VERSION } from '../../records/format.js';
import { readProbes } from '../../run/history.js';
import { renderHistory } from '../../present/views/history-text.js';
import type { CommandHandler } from '../command.js';
import { notify, print, printJson } from '../output.js';

export const run: CommandHandler = async ({ args, flags, settings: { out }, json }) => {
  const { probes: all, unreadable } = readProbes(out);
  for (const reason of unreadable) notify(`A run is left out. ${reason}`);
  const wanted = [...args, ...((flags.harness as string[] | undefined) ?? [])];
  const names =
    all.length === 0
      ? []
      : pickNames(
          wanted,
          all.map(({ harness }) => harness),
          'harness',
        );
  const probes = all.filter(({ harness }) => names.includes(harness));
  if (json) printJson({ formatVersion: FORMAT_VERSION, probes });
  else if (probes.length > 0) print(renderHistory(probes));
  else print(`${out} holds no probes. Start one with twoloop compare, or pass --out.`);
  return EXIT.done;
};
