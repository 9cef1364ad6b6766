#!/bin/bash
# Records the traces of the shipped kernels anew. Those in formats/ come from releases, and stay as they are.
# Usage: traces/record.sh [ASCEMU]
set -euo pipefail
ascemu=$(realpath "${1:-$(dirname "$0")/../build/bin/ascemu}")
cd "$(dirname "$0")/.."
unset ASCEMU_OPTIONS

# A faulty kernel ends with status 1 or 3.
record() {
  local arch
  arch=$(grep -o 'dav-[0-9]\{4\}' <<<"$1" || echo dav-2201)
  "$ascemu" run "$1" "--npu-arch=$arch" --record "$2" >/dev/null 2>&1 || [[ $? == [13] ]] || { echo "$1 failed" >&2; exit 1; }
}

find traces -name '*.atrace' -not -path 'traces/formats/*' -delete
for kernel in $(cd kernels && find . -name '*.asc' -not -path './extension/*' -not -path '*/compiling/*' | sort); do
  mkdir -p "$(dirname "traces/$kernel")"
  record "kernels/$kernel" "traces/${kernel%.asc}.atrace"
done

"$ascemu" replay traces
du -sh traces
