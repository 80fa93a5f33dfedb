#!/bin/bash
set -euo pipefail
cat >tokens.json <<'JSON'
{
  "text": "#1c1c1c",
  "accent": "#0a7d55",
  "radius": "6px",
  "gap": "12px"
}
JSON
node build.mjs --once
