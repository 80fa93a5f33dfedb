#!/bin/bash
set -euo pipefail
for file in README.md routes.json lib/*.mjs; do
  sed -E 's/getUser([^A-Za-z])/findAccount\1/g' "$file" >edited
  mv edited "$file"
done
