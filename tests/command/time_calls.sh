#!/usr/bin/env bash
# time_calls is an ordinary Google Benchmark program, whose calls do the same work as their
# counterparts.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# exits STATUS COMMAND...
exits() {
    local status=0
    "${@:2}" >"$scratch/out" 2>"$scratch/err" || status=$?
    same "$status" "$1"
}

# Only a bare number is a time to every version of the library.
brief=--benchmark_min_time=0.001
mkdir empty
exits 0 env -C empty BLOCKBLOOM_BACKEND=portable time_calls $brief --benchmark_format=json \
    --benchmark_filter=-MiB
same "$(ls -A empty)" ""
same "$(json_value blockbloom_backend out)" portable
same "$(grep -c '"name"' out)" "$(time_calls --benchmark_list_tests | grep -vc MiB)"
has storage/load/64KiB out
has '"per_key"' out

matches() {
    sed -n "\\#\"name\": \"columns/$1/#,/}/p" out | json_value matches -
}
for call in u32 selection_and_nulls 16_bytes; do
    same "$(matches $call)" "$(matches ${call}_by_caller)"
    awk -v count="$(matches $call)" 'BEGIN { exit !(count > 100) }'
done

exits 2 time_calls --no-such-flag
exits 2 time_calls --benchmark_filter=no-such-call
exits 1 env BLOCKBLOOM_BACKEND=abacus time_calls
has BLOCKBLOOM_BACKEND err
# A call that fails is reported, and so is the run: here the current folder is gone.
cd empty
rmdir ../empty
exits 1 time_calls $brief --benchmark_filter=save/64KiB
has "No such file" "$scratch/out"
