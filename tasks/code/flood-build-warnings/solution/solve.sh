#!/bin/bash
set -euo pipefail
for page in pages/news.txt pages/photos.txt; do
  sed 's/\[\[photo\]\]/[[photos]]/; s/{license}/{licence}/' "$page" >edited
  mv edited "$page"
done
node build.mjs 2>/dev/null
