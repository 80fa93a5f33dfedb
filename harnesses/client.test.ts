import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { connect, ProtocolError } from './client.js';

async function clientOf(listener: RequestListener) {
  const server = createServer(listener);
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return connect({
    TWOLOOP_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    OPENAI_API_KEY: 't',
  });
}

test('large answers in any script arrive whole, overlapping or one after another', async () => {
  const client = await clientOf(async (request, response) => response.end(await text(request)));
  const actions = ['é', '✈️', '語\r\n\r\n'].map((piece) => ({ content: piece.repeat(100_000) }));
  expect(await Promise.all(actions.map((action) => client.act(action)))).toEqual(actions);
  for (const action of actions) expect(await client.act(action)).toEqual(action);
});

test('an error status is a ProtocolError, and a dropped connection an error too', async () => {
  const client = await clientOf((request, response) => {
    if (request.method === 'GET') return void request.socket.destroy();
    response.statusCode = 409;
    response.end(JSON.stringify({ error: { code: 'episode_over', message: 'It is over.' } }));
  });
  await expect(client.episode()).rejects.toThrow(/closed|ECONNRESET/);
  const refusal = await client.act({ content: 'Hi' }).catch((error) => error);
  expect(refusal).toBeInstanceOf(ProtocolError);
  expect(refusal).toMatchObject({ status: 409, code: 'episode_over' });
});

test('outside an episode it says how to start one', () => {
  expect(() => connect({})).toThrow('twoloop compare --harness');
});
