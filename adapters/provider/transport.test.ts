import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { cli } from '../../src/testing/cli.js';
import { playing } from '../../src/testing/provider.js';
import { bundledTasks, provider } from '../../src/testing/runs.js';

test('a remote provider is reached through the proxy, and a local one directly', async () => {
  const server = await provider(playing(await bundledTasks('dev3')));
  const tunnels: string[] = [];
  // Whatever host it is asked for, this proxy leads to the test's own provider.
  const proxy = createServer().on('connect', (request, client) => {
    tunnels.push(request.url!);
    const upstream = connect(Number(new URL(server.url).port), '127.0.0.1');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client
      .on('error', () => {})
      .pipe(upstream.on('error', () => {}))
      .pipe(client);
  });
  onTestFinished(() => void proxy.close());
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const env = { ...server.env, HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
  const passed = async (url: string) =>
    (await cli(['compare', '--model', 'm', '--base-url', url, '--harness', 'reference', '--json'], { env }))
      .json.cells[0].passed;

  expect([await passed(server.url), tunnels]).toEqual([3, []]);
  expect(await passed('http://provider.invalid:8000/v1')).toBe(3);
  expect(new Set(tunnels)).toEqual(new Set(['provider.invalid:8000']));
});
