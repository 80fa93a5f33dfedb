/**
 * A harness that sends one agent request, in turn, straight to the provider and through the gateway in each
 * format. Its arguments are the provider's URL and format.
 */
import { request as post } from 'node:http';
import { text } from 'node:stream/consumers';
import { connect } from '../../harnesses/client.js';
import { chat } from '../../src/model/codecs/chat/codec.js';
import type { Codec } from '../../src/model/codecs/codec.js';
import { CODECS } from '../../src/model/codecs/table.js';
import type { Api } from '../../src/model/request.js';
import { median } from './measure.js';

const WARM_UP = 50;
const ROUNDS = 1000;

const [providerUrl, upstream] = process.argv.slice(2) as [string, Api];
const client = connect();
const { policy, tools, messages } = await client.episode();
const request = chat.decodeRequest({ tools, messages: [{ role: 'system', content: policy }, ...messages] });

function sender(baseUrl: string | undefined, codec: Codec): () => Promise<void> {
  const body = JSON.stringify(codec.encodeRequest(request, { name: 'bench', args: {} }));
  const options = { method: 'POST', headers: codec.authHeaders(process.env.OPENAI_API_KEY) };
  return () =>
    new Promise((resolve, reject) => {
      post(`${baseUrl}/${codec.path}`, options, (response) => {
        void text(response).then((answer) =>
          response.statusCode === 200 ? resolve() : reject(new Error(answer)),
        );
      })
        .on('error', reject)
        .end(body);
    });
}

const ways = [
  { name: 'direct', send: sender(providerUrl, CODECS[upstream]) },
  ...Object.entries(CODECS).map(([name, codec]) => ({
    name,
    send: sender(process.env.OPENAI_BASE_URL, codec),
  })),
].map((way) => ({ ...way, timesMs: [] as number[] }));

for (let round = -WARM_UP; round < ROUNDS; round++) {
  for (const { send, timesMs } of ways) {
    const startMs = performance.now();
    await send();
    if (round >= 0) timesMs.push(performance.now() - startMs);
  }
}
console.log(JSON.stringify(Object.fromEntries(ways.map(({ name, timesMs }) => [name, median(timesMs)]))));
while (!(await client.act({ content: 'Goodbye.' })).done);
