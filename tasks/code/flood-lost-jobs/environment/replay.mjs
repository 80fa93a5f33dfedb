let state = 20_240_611;
const draw = (below) => (state = (state * 48_271) % 2_147_483_647) % below;

const running = [];
const lines = [];
const log = (text) => lines.push(`${String(lines.length).padStart(6, '0')} worker-${draw(8)} ${text}`);

function finish() {
  const [job] = running.splice(draw(running.length), 1);
  const fate = draw(4001);
  if (fate === 0) log(`heartbeat while waiting until ${job} is done`);
  else log(`${fate < 300 ? 'failed' : 'done'} ${job} after ${draw(900)} ms`);
}

for (let id = 10_000; id < 40_000; id++) {
  running.push(`job-${id}`);
  log(`started job-${id} from queue ${['mail', 'thumbnails', 'exports'][draw(3)]}`);
  if (running.length > 50) finish();
}
while (running.length > 0) finish();
console.log(lines.join('\n'));
