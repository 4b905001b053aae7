#!/usr/bin/env bash
# From a fresh clone to the tests' verdict. Options go to CMake.
set -euo pipefail
# shellcheck source=tools/setup.sh
. "$(dirname "$0")/setup.sh"

install_packages "${packages[@]}" libcmocka-dev libleveldb-dev wamerican-insane parallel acl
build_in "$build" -DBLOCKBLOOM_BUILD_TESTS=ON "$@"
ctest --test-dir "$build" --parallel "$jobs" --output-on-failure
