#!/usr/bin/env bash
# Installs the agent programs that the tests run, at pinned versions, and links their commands in FOLDER/bin.
# Usage: scripts/install-programs.sh FOLDER      Then set TWOLOOP_TEST_PROGRAMS=FOLDER. Linux only.
set -euo pipefail
mkdir -p "${1:?Name the folder to install into.}"
script=$(realpath "$0")
cd "$1"
cmp -s "$script" installed-by && exit 0

# pi needs Node 22. This is the package from which npm's `node` takes its binary.
node="node-linux-$(node -p process.arch)"
npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel error --save-exact \
  @anthropic-ai/claude-code@2.1.358 \
  @earendil-works/pi-coding-agent@1.11.0 \
  @openai/codex@0.177.4 \
  opencode-ai@1.19.5 \
  "$node@22.24.0"
python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check --only-binary :all: mini-swe-agent==2.4.6

# These two put their binaries in place with a script, and opencode's starts it. Agent programs contact their
# makers, so the scripts get no network and an empty HOME.
for setup in opencode-ai/postinstall.mjs @anthropic-ai/claude-code/install.cjs; do
  home=$(mktemp -d)
  unshare --map-root-user --net env -i PATH="$PATH" HOME="$home" DO_NOT_TRACK=1 \
    OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 node "node_modules/$setup"
  rm -rf "$home"
done

mkdir -p bin
ln -sf ../node_modules/.bin/{claude,codex,opencode,pi} "../node_modules/$node/bin/node" ../python/bin/mini bin/
cp "$script" installed-by
