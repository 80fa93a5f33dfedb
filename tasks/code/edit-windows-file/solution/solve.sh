#!/bin/bash
set -euo pipefail
node - <<'JS'
const fs = require('node:fs');
const text = fs.readFileSync('services.ini', 'utf8');
fs.writeFileSync('services.ini', text.replace(/(\[mail\.staging\][^]*?retries = )3/, '$15\r\n\tverify = yes'));
JS
