#!/usr/bin/env bash
# Wrong usage gives one line that names it, and exit 2.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

subcommands=$(blockbloom --help | awk '/^  [a-z]/ { print $1 }')
same "$(grep -cxE 'bench|report|pick|size|export|compare|build|add|query|dedup|merge|info' <<<"$subcommands")" 12
for subcommand in $subcommands; do
    blockbloom "$subcommand" --help >help.txt
    blockbloom help "$subcommand" | cmp - help.txt
    sed -n '/^Example/,$p' help.txt >example.txt
    has "blockbloom $subcommand " example.txt
    refuses 2 "'--nonesuch'" "$subcommand" --nonesuch
done
refuses 2 "'frob'" frob
refuses 2 "'extra'" bench extra
refuses 2 "--sizes needs a value" bench --sizes
refuses 2 "results file is missing" report
for option in preset layouts sizes bits-per-key threads ops access hit-rates keys pages backends \
    loads strategies placement numa repetitions min-time seed format; do
    refuses 2 "--$option: 'banana'" bench "--$option" banana
done
refuses 2 "--threads: '0'" bench --threads 0
refuses 2 "--sizes: ''" bench --sizes 16KiB,
refuses 2 "--benchmark_nonesuch" bench --benchmark_nonesuch=1
refuses 2 "does not take this k" bench --layouts sectorized:5
refuses 2 "needs --key-file" bench --probe-file probes.txt
refuses 2 "write 1% or 0.01" pick --count 1M --fpr 1
refuses 2 "--miss-cost: '2'" pick --count 1M --miss-cost 2
refuses 2 "--count is missing" pick --fpr 1%
refuses 2 "--fpr is missing" size --count 5

# Nothing that was typed is dropped, or taken for something else.
names() {
    blockbloom bench --preset smoke --list "$@" | cut -d/ -f1 | sort -u | paste -sd' ' -
}
same "$(names --layouts classic --layouts sectorized)" "classic sectorized"
refuses 2 "--seed is given twice" bench --seed 1 --seed 2
refuses 2 "--repetitions is given twice" bench --repetitions 3 --benchmark_repetitions=5
refuses 2 "write --filters 16" bench --filter 16
refuses 2 "did you mean --batch-sizes?" bench --batch-size 16
refuses 2 "--out needs a value" bench --out --force
refuses 2 "--force takes no value" bench --force=no
refuses 2 "cannot be used together" bench --min-time 1ms --iterations 5
refuses 2 "cannot be used together" bench --dry-run --format json
refuses 2 "only once" compare - -
refuses 2 "use --dry-run" bench --benchmark_dry_run=true
refuses 2 "warms each point" bench --benchmark_min_warmup_time=1
refuses 2 "needs a value" bench --benchmark_filter
same "$(names --benchmark_filter=^classic --benchmark_dry_run=FALSE)" classic
same "$(BENCHMARK_FILTER=classic names --layouts blocked 2>notes.txt)" blocked
has "BENCHMARK_FILTER is ignored" notes.txt

# Impossible, though well formed.
refuses 1 "allowed CPU" bench --threads 60000
refuses 1 "needs" bench --sizes 1TiB
BLOCKBLOOM_BACKEND=sse9 refuses 1 "'sse9'" bench
same "$(find . -name '*.json')" ""
