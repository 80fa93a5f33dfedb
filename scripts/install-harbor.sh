#!/usr/bin/env bash
# Installs Harbor's models, which the tests check our tasks and trajectories with. Harbor needs Python 3.12.
# Usage: scripts/install-harbor.sh FOLDER      Then set HARBOR_PYTHON=FOLDER/bin/python.
set -euo pipefail
folder=${1:?Name the folder to install into.}
cmp -s "$0" "$folder/installed-by" && exit 0

if [ ! -x "$folder/bin/python" ]; then
  if python3 -c 'import sys; sys.exit(sys.version_info < (3, 12))'; then
    python3 -m venv "$folder"
  elif command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge python=3.12 pip
  else
    echo 'Harbor needs python3 to be 3.12 or later. Install that, or micromamba, which can fetch it.' >&2
    exit 1
  fi
fi

# Only what its models import: the rest is for running agents.
pip=("$folder/bin/python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore)
"${pip[@]}" --no-warn-conflicts packaging pathspec==1.1.1 platformdirs==4.16.0 pydantic==2.14.4 shortuuid==1.0.13 toml==0.10.2
"${pip[@]}" --no-deps harbor==0.26.0
cp "$0" "$folder/installed-by"
