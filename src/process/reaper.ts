/** Run by the watchdog once the runner has died: `reaper MARKER_PREFIX PID…` ends all that the runner left. */
import type { TreeMembers } from './process-table.js';
import { openProcessTable, killTree } from './kill-tree.js';

const [marker = '', ...roots] = process.argv.slice(2);
if (marker.endsWith('.')) {
  const table = await openProcessTable(true);
  const trees = [-1, ...roots.map(Number)].map((root): TreeMembers => ({ root, marker, members: new Set() }));
  for (const tree of trees) {
    await killTree(tree, 0, async () => {
      await table.update(trees);
      await table.read(tree);
    });
  }
}
