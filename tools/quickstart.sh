#!/usr/bin/env bash
# From a fresh clone to a report. Options go to `blockbloom bench`.
set -euo pipefail
# shellcheck source=tools/setup.sh
. "$(dirname "$0")/setup.sh"

install_packages "${packages[@]}"
build_in "$build"

# A folder for each run, so that none replaces an earlier one.
mkdir -p "$build/runs"
run=$(mktemp -d "$build/runs/$(date +%Y%m%d-%H%M)-XXX")
"$build/blockbloom" bench "$@" --out "$run/results.json" >/dev/null
"$build/blockbloom" report "$run/results.json" --brief --out "$run"
