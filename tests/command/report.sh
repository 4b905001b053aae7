#!/usr/bin/env bash
# report, export and compare, on a run kept from the first release of the format.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

cp "$GOLDEN/v1-results.json" run.json
same "$(blockbloom export run.json | wc -l)" 81
same "$(values layout); $(values size_bytes)" "blocked classic parquet register sectorized; 16384 262144"

blockbloom report run.json --out page >report.out
has "Which layout when" report.out
for plot in rate-throughput rate-bits throughput-size throughput-threads winner-map; do
    has "</svg>" "page/$plot.svg"
done
[ ! -e page/latency.svg ]
[ ! -e page/peers-lookup.svg ]
has "Use " page/index.html
lacks " src=" page/index.html

# A reused folder loses the last report's plots, and nothing else.
cp page/rate-bits.svg page/2-latency.svg
echo '<title>Gnuplot</title>' >page/backends.svg
echo mine | tee page/mine.svg >page/2024-latency.svg
tiny --layouts blocked --out one.json
blockbloom report one.json --out page >/dev/null
same "$(cd page && echo *)" "2024-latency.svg index.html mine.svg rate-bits.svg rate-throughput.svg"
for name in index.html rate-bits.svg; do
    mkdir "has-$name"
    echo mine >"has-$name/$name"
    refuses 1 "$name is not from a report" report one.json --out "has-$name"
    same "$(cat "has-$name"/*)" mine
done

# A write that fails, here for a limit on the size of files, leaves the old report as it was.
cp -r page before
(
    trap '' XFSZ
    ulimit -f 200
    refuses 1 "cannot write page/index.html" report run.json --out page
)
diff -r before page
refuses 2 "--fpr" report run.json --fpr 2
refuses 2 "--out" report run.json --out -

refuses 2 "--count" report run.json --count 0

blockbloom report run.json --count 30k --fpr 0.5% --brief --out page >report.out
has "for 30k keys at a rate of 0.5% it needs" report.out
has "Speed-up over classic, on 1 / 2 threads" report.out
[ "$(wc -l <report.out)" -le 25 ]
blockbloom report run.json --count 1G --out page >report.out
has "Nothing was measured near 1G keys" report.out

sed 's/"ns_low":[0-9.]*/"ns_low":1e-300/' run.json >absurd.json
blockbloom report absurd.json --out absurd >/dev/null

tiny --layouts floor --out none.json
blockbloom report none.json --out none >report.out
has "No filter was measured" report.out

blockbloom report one.json --out one >/dev/null
has "Use blocked with k = 8" one/index.html

# shellcheck disable=SC2016 # the point is that nothing expands it
hostile='=1+1 "a'\''b" `touch ran` $(touch ran) <script>@x_{y}'
tiny --label "$hostile" --out "$hostile.json"
blockbloom report run.json "$hostile.json" --out "$hostile" >/dev/null
for file in index.html machines.svg; do
    # shellcheck disable=SC2016
    has '=1+1 &quot;a&apos;b&quot; `touch ran` $(touch ran) &lt;script&gt;@x_{y}' "$hostile/$file"
    lacks "<script>" "$hostile/$file"
done
[ ! -e ran ]
blockbloom export "$hostile.json" >hostile.csv
has ",\"'=1+1 \"\"a'b\"\"" hostile.csv

: >empty.json
head -c 3000 run.json >short.json
echo '{"context": {}, "benchmarks": []}' >foreign.json
echo 'name,time' >text.json
sed 's/"format_version": 1/"format_version": 2/' run.json >newer.json
sed 's/"ns_per_key":[0-9.]*/"ns_per_key":"fast"/' run.json >wrong.json
for subcommand in report export; do
    refuses 1 "empty.json is empty" "$subcommand" empty.json
    refuses 1 "short.json is cut short" "$subcommand" run.json short.json
    refuses 1 "foreign.json was not written by blockbloom" "$subcommand" foreign.json
    refuses 1 "text.json is not JSON" "$subcommand" text.json
    refuses 1 "newer.json has the newer format version 2" "$subcommand" newer.json
    refuses 1 'wrong.json: result 1 has no valid "ns_per_key"' "$subcommand" wrong.json
done
status=0
PATH=/nonexistent "$(command -v blockbloom)" report run.json 2>missing.txt || status=$?
same "$status" 1
has "install gnuplot-nox" missing.txt
[ ! -e blockbloom-report ]

# with_times MEDIAN LOW HIGH
with_times() {
    sed "s/\"ns_per_key\":[^m]*/\"ns_per_key\":$1,\"ns_low\":$2,\"ns_high\":$3,\"/" run.json
}
with_times 10 9.9 10.1 >old.json
with_times 12 11.9 12.1 >slower.json
with_times 12 9 15 >noisy.json
blockbloom compare old.json noisy.json --fail-above 10% >/dev/null
blockbloom compare old.json slower.json --fail-above 25% >compared.txt
has "1.20     1.18-1.22  slower" compared.txt

# fails FILE WORDS: against old.json, and only with --fail-above.
fails() {
    local status=0
    blockbloom compare old.json "$1" >/dev/null 2>&1
    blockbloom compare old.json "$1" --fail-above 10% >compared.txt 2>&1 || status=$?
    same "$status" 1
    has "$2" compared.txt
}
fails slower.json " of the points slowed by more than 10%"
sed 's/"fpr":[^,]*,"fpr_low":[^,]*,"fpr_high":[^,]*/"fpr":0.095,"fpr_low":0.094,"fpr_high":0.096/' old.json >leaky.json
fails leaky.json "to 9.5%"
grep -v '"name":"classic' old.json | sed 's/"points": 80/"points": 64/' >fewer.json
fails fewer.json "16 of the 80 old points are not in fewer.json"
