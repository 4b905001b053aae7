#!/usr/bin/env bash
# The filter policy of examples/leveldb.c, in a real database: 1% within 11 bits a key.
example=$(realpath "$1")
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/../command/common.sh"

"$example" db >figures.txt
has "100000 of 100000 keys found" figures.txt
awk '/bits a key/ && $1 > 9 && $1 <= 11 || /absent/ && $1 + 0 > 0.1 && $1 + 0 <= 1 && $3 > 90000 { good++ }
    END { exit good != 2 }' figures.txt || die "$(cat figures.txt)"
grep -qa filter.blockbloom.classic db/*.ldb

"$example" db 2>again.txt && die "it wrote into a database that was there"
has exists again.txt
