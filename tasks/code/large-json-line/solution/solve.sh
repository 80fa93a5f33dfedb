#!/bin/bash
set -euo pipefail
node - <<'JS'
const fs = require('node:fs');
const edited = fs.readFileSync('devices.json', 'utf8').replace(/\{"id"[^}]*\}/g, (text) => {
  const { site, firmware } = JSON.parse(text);
  return site === 'oslo-2' && firmware === '1.9' ? text.replace('"active":true', '"active":false') : text;
});
fs.writeFileSync('devices.json', edited);
JS
