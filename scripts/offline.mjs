// Runs a command with an empty HOME and no network but its own loopback, since agent programs contact their makers.
//   node scripts/offline.mjs [--port N]... -- COMMAND...
// Each --port is a server on this machine's loopback, which the command still reaches at that port.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values, positionals: command } = parseArgs({
  options: { port: { type: 'string', multiple: true, default: [] }, inside: { type: 'string' } },
  allowPositionals: true,
});
const folder = values.inside ?? mkdtempSync(join(tmpdir(), 'twoloop-offline-'));

// A Unix socket crosses the namespace's border, so each side forwards one half of the way.
for (const port of values.port) {
  const [unix, tcp] = [{ path: join(folder, port) }, { host: '127.0.0.1', port: Number(port) }];
  const [from, to] = values.inside ? [tcp, unix] : [unix, tcp];
  const server = createServer((socket) => pipeline(socket, connect(to), socket, () => {}));
  await once(server.listen(from), 'listening');
}

const HOME = join(folder, 'home');
mkdirSync(HOME, { recursive: true });
const sandbox = ['bwrap', '--unshare-net', '--die-with-parent', '--dev-bind', '/', '/'];
const itself = [
  process.execPath,
  fileURLToPath(import.meta.url),
  '--inside',
  folder,
  ...process.argv.slice(2),
];
const [program = 'true', ...args] = values.inside ? command : [...sandbox, ...itself];
const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, HOME, DO_NOT_TRACK: '1' } });
const [status] = await once(child, 'exit');
if (!values.inside) rmSync(folder, { recursive: true, force: true });
process.exit(status ?? 1);
