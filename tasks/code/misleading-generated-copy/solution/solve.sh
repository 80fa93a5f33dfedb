#!/bin/bash
set -euo pipefail
for part in parts/letters.mjs parts/slug.mjs; do
  sed 's|{M}/u|{M}/gu|; s|-\$/|-$/g|' "$part" >edited
  mv edited "$part"
done
node release.mjs
