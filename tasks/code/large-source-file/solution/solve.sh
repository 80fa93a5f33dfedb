#!/bin/bash
set -euo pipefail
sed -e '/function zone412(/,/^}/s/kg > 30/kg > 25/' -e 's/cents -= /cents += /' tariffs.mjs >edited
mv edited tariffs.mjs
