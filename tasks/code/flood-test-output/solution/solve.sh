#!/bin/bash
set -euo pipefail
sed 's/seconds > size/seconds >= size/' duration.mjs >edited
mv edited duration.mjs
