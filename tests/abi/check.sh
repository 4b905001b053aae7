#!/usr/bin/env bash
# Compares the shared library's binary interface with the committed one, on x86-64 Linux.
# After adding a function, or a field in a struct's reserved room, run it with --renew. Any other
# change breaks programs that are already built, and needs a new SOVERSION.
set -euo pipefail
# shellcheck source=tools/setup.sh
. "$(dirname "$0")/../../tools/setup.sh"
if [[ $* != "" && $* != --renew ]]; then
    echo "usage: $0 [--renew]" >&2
    exit 2
fi
cd "$root"
baseline=tests/abi/libblockbloom.abi
folder=$build/ci/abi

install_packages abigail-tools
build_in "$folder" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=gcc -DBLOCKBLOOM_BUILD_TOOLS=OFF
# Only what the headers show, with no paths or line numbers.
abidw --headers-dir include --drop-private-types --drop-undefined-syms --exported-interfaces-only \
    --no-corpus-path --no-comp-dir-path --no-show-locs --short-locs --no-elf-needed \
    --type-id-style hash --out-file "$folder/built.abi" "$folder/libblockbloom.so"

# Even a harmless change counts, so that a new enumerator is held from then on.
differs() {
    ! abidiff --harmless "$1" "$folder/built.abi"
}

if [ "$*" = --renew ]; then
    [ ! -e "$baseline" ] || differs "$baseline" || true
    cp "$folder/built.abi" "$baseline"
elif differs "$baseline"; then
    echo "The binary interface has changed; the top of tests/abi/check.sh says what to do." >&2
    exit 1
fi

# The comparison itself sees a field that moves.
sed "s/layout-offset-in-bits='64'/layout-offset-in-bits='96'/" "$baseline" >"$folder/moved.abi"
differs "$folder/moved.abi" >/dev/null
