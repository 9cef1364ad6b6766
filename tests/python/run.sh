#!/bin/bash
# run.sh BUILD arrays|pytorch [ARGUMENTS OF PYTEST]: runs a folder of tests as a user of set_env.sh would.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
build=$(realpath "$1")
python=/usr/bin/python3
if [[ $2 == pytorch ]]; then
  python=$build/pytorch/bin/python3
  [[ -x $python ]] || { echo "There is no $python. ./dev test installs it if micromamba is there." && exit 77; }
fi

export XDG_CACHE_HOME=$build/tests/python/cache PYTHONDONTWRITEBYTECODE=1
# shellcheck source=/dev/null
source "$build/lib/ascemu/toolkit/set_env.sh"
exec "$python" -m pytest --quiet -p no:cacheprovider "$here/$2" "${@:3}"
