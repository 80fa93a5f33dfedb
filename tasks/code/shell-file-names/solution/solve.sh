#!/bin/bash
set -euo pipefail
sed '/^mkdir/,$d' backup.sh >edited
cat >>edited <<'SH'
shopt -s dotglob
mkdir -p -- "$2"
count=0
for file in "$1"/*.txt; do
  [ -f "$file" ] || continue
  cp -- "$file" "$2/${file##*/}.bak"
  count=$((count + 1))
done
echo "copied $count"
SH
cat edited >backup.sh
rm edited
