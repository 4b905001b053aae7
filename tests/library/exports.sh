#!/bin/sh
# Usage: exports.sh NM SHARED STATIC HEADER...
# The shared library exports the headers' functions and nothing else, the static one defines only
# bb_ names, and neither can print, exit or abort.
set -eu
nm=$1 shared=$2 static=$3
shift 3

sed -n 's/^BB_API .*[ *]\(bb_[a-z0-9_]*\)(.*/\1/p' "$@" | sort >declared.txt
"$nm" -D --defined-only "$shared" | awk '!/_sancov_/ { print $3 }' | sort | diff declared.txt -
if "$nm" -g --defined-only "$static" | awk 'NF == 3 && !/_asan_/ { print $3 }' | grep -v '^bb_'; then
    exit 1
fi
! "$nm" -D --undefined-only "$shared" | grep -E ' (_*v?f?printf|f?puts|perror|_?exit|abort|__assert)'
