#!/bin/bash
set -euo pipefail
sed '/^cat/,$d' steps.sh >edited
cat >>edited <<'SH'
while IFS= read -r step || [ -n "$step" ]; do
  bash -c "$step" </dev/null 2>&1 | tee -a "$2"
  status=${PIPESTATUS[0]}
  [ "$status" = 0 ] || exit "$status"
done <"$1"
echo "all done"
SH
cat edited >steps.sh
rm edited
