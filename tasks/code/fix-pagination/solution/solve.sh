#!/bin/bash
set -euo pipefail
sed -e 's|Math.floor(items.length / size)|Math.max(1, Math.ceil(items.length / size))|' \
  -e 's|Math.min(page, pages)|Math.max(1, Math.min(page, pages))|' \
  -e 's|current \* size|(current - 1) * size|' \
  -e 's|current <= pages|current < pages|' paginate.mjs >edited
mv edited paginate.mjs
