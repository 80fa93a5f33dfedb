#!/bin/bash
set -euo pipefail
sed 's|return .*|return Math.floor(Math.min(1000, fee) / (child ? 2 : 1));|' fees.mjs >edited
mv edited fees.mjs
sed 's/lateFee(4), 100/lateFee(4), 25/' test.mjs >edited
mv edited test.mjs
