import type { DataOptions } from '../../app/commands/data.js';
import { EXIT } from '../../util/errors.js';
import { counted } from '../../util/text.js';
import type { Command } from '../command.js';
import { print, printJson } from '../output.js';

export const data: Command<DataOptions> = {
  usage: 'data',
  summary: "Download tau2-bench's airline data into the cache",
  flags: [
    { syntax: '--data <dir>', about: 'download into this folder instead of the cache' },
    {
      syntax: '--from <url>',
      about: "a mirror of tau2-bench's data folder (default: TWOLOOP_DATA_URL, else GitHub)",
    },
  ],
  async run(_, options, reporter) {
    const app = await import('../../app/commands/data.js');
    const { cached, ...download } = await app.data(options, reporter);
    const { folder, downloaded } = download;
    const done =
      downloaded.length > 0
        ? `Downloaded ${counted(downloaded.length, 'file')} into`
        : 'The data is already in';
    const next = `twoloop compare --suite tau2-airline${cached ? '' : ` --data ${folder}`}`;
    if (options.json) printJson(download);
    else print(`${done} ${folder}. Every SHA-256 is the pinned one.\nNext: ${next}`);
    return EXIT.done;
  },
};
