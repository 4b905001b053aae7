#!/usr/bin/env bash
# No result is lost or overwritten.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

sweep=(bench --preset smoke --layouts blocked --sizes "16KiB,32KiB,64KiB" --bits-per-key 12 --ops lookup
    --threads 1)
quick=("${sweep[@]}" --min-time 0.1ms)
sweep+=(--min-time 150ms)

refuses 1 "cannot write no/such.json" "${sweep[@]}" --out no/such.json

blockbloom "${sweep[@]}" --out run.json >/dev/null 2>&1 &
until grep -qs size_bytes:16384 run.json; do
    kill -0 $!
    sleep 0.02
done
kill -KILL $!
wait $! 2>/dev/null || true
same "$(values size_bytes 2>notes.txt | cut -d' ' -f1)" 16384
has "cut short" notes.txt
cp run.json partial.json

refuses 1 "run.json exists" "${sweep[@]}" --out run.json
refuses 1 "another sweep" "${sweep[@]}" --out run.json --resume --hit-rates 50%
cmp run.json partial.json
sed 's/"cpu": "/&another /' run.json >foreign.json
refuses 1 "another machine" "${sweep[@]}" --out foreign.json --resume

blockbloom "${sweep[@]}" --out run.json --resume >/dev/null 2>&1
same "$(values size_bytes)" "16384 32768 65536"
has "$(grep -o 'size_bytes:16384.*]' partial.json)" run.json

for _ in 1 2; do
    blockbloom "${quick[@]}" >/dev/null 2>&1
done
same "$(values layout blockbloom-results.json) $(values layout blockbloom-results-2.json)" "blocked blocked"
