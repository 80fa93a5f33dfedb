/** A harness that sends one agent request, in turn, through the gateway and straight to the provider. */
import { connect } from '../../harnesses/client.js';

const WARM_UP = 50;
const PAIRS = 1000;

const gateway = connect();
const direct = connect({ ...process.env, TWOLOOP_URL: process.argv[2]?.replace(/\/v1$/, '') });
const { policy, tools, messages } = await gateway.episode();
const request = { tools, messages: [{ role: 'system' as const, content: policy }, ...messages] };

const times = { gateway: [] as number[], direct: [] as number[] };
for (let pair = -WARM_UP; pair < PAIRS; pair++) {
  for (const [name, client] of [
    ['gateway', gateway],
    ['direct', direct],
  ] as const) {
    const startMs = performance.now();
    await client.chat(request);
    if (pair >= 0) times[name].push(performance.now() - startMs);
  }
}
console.log(JSON.stringify(times));
while (!(await gateway.act({ content: 'Goodbye.' })).done);
