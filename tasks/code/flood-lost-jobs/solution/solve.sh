#!/bin/bash
set -euo pipefail
node replay.mjs | node -e '
const open = new Set();
for (const line of fs.readFileSync(0, "utf8").split("\n")) {
  const [, , event, job] = line.split(" ");
  if (event === "started") open.add(job);
  else if (event === "done" || event === "failed") open.delete(job);
}
console.log([...open].sort().join("\n"));
' >lost.txt
