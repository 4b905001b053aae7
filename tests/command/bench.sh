#!/usr/bin/env bash
# Every workload runs, and its results say what was measured.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

tiny --out "$scratch/run.json" --ops lookup,insert --seed 7
has "speed-up over classic" bench.out
same "$(values layout)" "blocked classic parquet register sectorized"
same "$(values op)" "insert lookup"
same "$(json_value seed run.json) $(json_value format_version run.json)" "7 1"
lacks "$scratch" run.json
lacks host_name run.json
blockbloom export run.json | awk -F, '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
    { rate = $at["fpr"] / $at["fpr_model"]; speed = $at["ns_per_key"] * $at["mkeys_per_s"] }
    rate < 0.85 || rate > 1.15 || speed < 999 || speed > 1001 { print; exit 1 }'

tiny --layouts sectorized --bits-per-key 200
same "$(values fpr_is_upper_bound) $(values false_positives) $(values fpr_low)" "1 0 0"
[ "$(values fpr)" != 0 ]

tiny --access batch,single,dependent --keys random,sequential,strings,hashes --layouts classic,parquet
same "$(values access); $(values keys)" "batch dependent single; hashes random sequential strings"
tiny --hit-rates 0,100% --probes uniform,zipf --batch-sizes 1,7 --layouts blocked
same "$(values hit_rate); $(values probes); $(values batch)" "0 1; uniform zipf; 1 7"
tiny --filters 16 --loads 0.5,4 --pages small --numa interleave --placement spread --backends all
same "$(values filters); $(values load); $(values pages)" "16; 0.5 4; small"
if [ "$(json_value numa_nodes run.json)" = 1 ]; then
    has "one NUMA node" bench.err
fi
tiny --layouts floor,scalar-loop,textbook-poly6,textbook-bytes3 --ops lookup,insert
same "$(values layout)" "floor scalar-loop textbook-bytes3 textbook-poly6"
tiny --layouts hash-only --keys strings
same "$(values layout) $(values fpr)" "hash-only "

if [ "$(json_value num_cpus run.json)" -gt 1 ]; then
    tiny --threads 2 --ops lookup,insert-new,build,mixed
    same "$(values op); $(values strategy)" "build insert-new lookup mixed; merge none owner shared"
fi

# A peer either runs, or says how to get it.
for peer in libbloom boost-fast32-stride1; do
    if blockbloom bench --layouts "$peer" --list >/dev/null 2>&1; then
        tiny --layouts "$peer" --ops lookup,insert --access batch,single
        same "$(values layout)" "$peer"
    else
        refuses 2 "rebuild" bench --layouts "$peer"
    fi
done

tiny --benchmark_filter=^blocked --benchmark_repetitions=4 --benchmark_min_time=3x \
    --benchmark_format=json --benchmark_color=false
same "$(values layout) $(values iterations) $(json_value repetitions run.json)" "blocked 3 4"
cmp bench.out run.json

blockbloom bench --preset full --sizes 16KiB --dry-run --out planned.json >plan.txt 2>/dev/null
has "of memory" plan.txt
[ ! -e planned.json ]
