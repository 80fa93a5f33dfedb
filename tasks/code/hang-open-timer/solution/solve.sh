#!/bin/bash
set -euo pipefail
node - <<'JS'
const fs = require('node:fs');
const edit = (file, from, to) => fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
edit('client.mjs', '#closed = false;', '$&\n  #timer;');
edit('client.mjs', 'setInterval', 'this.#timer = $&');
edit('client.mjs', 'this.#closed = true;', '$&\n    clearInterval(this.#timer);');
edit('report.mjs', ';\n  client.close();', '.finally(() => client.close());');
JS
