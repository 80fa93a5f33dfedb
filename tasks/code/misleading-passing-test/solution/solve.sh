#!/bin/bash
set -euo pipefail
sed 's/filter(/find(/; s/account.email === email/account.email.toLowerCase() === email/' store.mjs >edited
mv edited store.mjs
