#!/bin/bash
# Usage: steps.sh LIST LOG
# Runs each line of LIST as a bash command, exactly as written, in order and with no input. The last line need
# not end in a newline. What the steps print, on stdout or stderr, goes to stdout and is added to LOG.
# Stops at the first step that fails, and exits with its status. If none fails, prints "all done" on stdout.
cat "$1" | while read step; do
  bash -c "$step" | tee "$2" || exit 1
done
echo "all done"
