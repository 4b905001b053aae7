#!/usr/bin/env bash
# No result is lost or overwritten.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

base=(bench --preset smoke --layouts blocked --sizes "16KiB,32KiB,64KiB" --bits-per-key 12 --ops lookup
    --threads 1)
quick=("${base[@]}" --min-time 0.1ms)
sweep=("${base[@]}" --min-time 150ms)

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

refuses 1 "cannot judge partial.json, which was cut short" compare run.json partial.json --fail-above 10%
refuses 1 "cut short" compare partial.json run.json --fail-above 10%

# Runs that start together keep a file each, or one is refused.
mkdir together
for number in 1 2 3; do
    (cd together && blockbloom "${quick[@]}" --label "run$number" >/dev/null 2>&1) &
done
wait
same "$(cat together/* | grep -c '"label": "run')" 3

# A run that would take hours holds its file, and with --force has not yet touched it.
cp run.json whole.json
blockbloom "${base[@]}" --min-time 600s --out run.json --force >/dev/null 2>slow.err &
until grep -qs 'left' slow.err; do
    kill -0 $!
    sleep 0.02
done
trap 'kill -KILL $! 2>/dev/null || true; rm -rf "$scratch"' EXIT
refuses 1 "another run is writing it" "${quick[@]}" --out run.json --force
kill -KILL $!
wait $! 2>/dev/null || true
cmp run.json whole.json

# Replacing keeps what was set on the file, and follows links.
chmod 640 run.json
[ "$(id -u)" != 0 ] || chown 12345:54321 run.json
before=$(stat -c '%a %u %g' run.json)
ln -s run.json link.json
tiny --out link.json --label replaced
same "$(stat -c '%a %u %g' run.json) $(json_value label run.json)" "$before replaced"
ln -s ../target.json together/dangling.json
tiny --out together/dangling.json
[ -L together/dangling.json ]
[ -L link.json ]
same "$(values op target.json)" lookup
chmod 444 run.json
refuses 1 "read-only" "${quick[@]}" --out run.json --force
same "$(json_value label run.json)" replaced

# A disk that fills leaves the old file, and nothing beside it.
cp whole.json full.json
if (trap '' XFSZ && ulimit -f 1 && blockbloom "${quick[@]}" --out full.json --force) 2>&1 | cat >full.err; then
    die "a failed save went unnoticed"
fi
has "cannot write full.json" full.err
cmp full.json whole.json
(trap '' XFSZ && ulimit -f 0 && ! blockbloom "${quick[@]}" --out never.json) 2>&1 | cat >full.err
has "cannot write never.json" full.err
[ ! -e never.json ]
same "$(find . -name '*.tmp')" ""

# Notes do not go into a file that took the place of a closed standard error.
blockbloom "${quick[@]}" --out full.json --resume >/dev/null 2>&- || true
cmp full.json whole.json

same "$(blockbloom "${quick[@]}" --out - 2>/dev/null | values size_bytes -)" "16384 32768 65536"
[ ! -e ./- ]
refuses 2 "keeps no file" "${quick[@]}" --out - --resume
gzip whole.json
refuses 1 "whole.json.gz is compressed with gzip" export whole.json.gz
