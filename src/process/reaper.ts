/** Run by the watchdog once the runner has died: `reaper MARKER_PREFIX PID…` ends all that the runner left. */
import type { Family } from './census.js';
import { openCensus, sweep } from './sweep.js';

const [marker = '', ...roots] = process.argv.slice(2);
if (marker.endsWith('.')) {
  const census = await openCensus(true);
  const families = [-1, ...roots.map(Number)].map((root): Family => ({ root, marker, members: new Set() }));
  for (const family of families) {
    await sweep(family, 0, async () => {
      await census.update(families);
      await census.read(family);
    });
  }
}
