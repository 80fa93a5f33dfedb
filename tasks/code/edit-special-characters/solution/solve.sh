#!/bin/bash
set -euo pipefail
cat >snippets.txt <<'SNIPPETS'
## loops
TODO

## quoting
echo "$HOME" '$&' `date` $$ $1 $'\n'
EOF
C:\new\table\\u00e9 100%s &amp; <b>
“naïve” → {{x}} ${y} !!

## traps
TODO
SNIPPETS
