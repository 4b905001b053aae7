#!/usr/bin/env bash
# Every workload runs, and its results say what was measured.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# every_row CONDITION: an awk condition on the columns' names holds for each result.
every_row() {
    local names
    blockbloom export run.json | sed 's/"[^"]*"/quoted/g' >rows.csv
    names=$(head -n 1 rows.csv | awk -F, '{ for (i = 1; i <= NF; i++) printf "%s = $%d; ", $i, i }')
    awk -F, "NR > 1 { $names if (!($1)) exit 1 } END { if (NR < 2) exit 1 }" rows.csv ||
        die "'$1' fails in $(cat rows.csv)"
}

tiny --out "$scratch/run.json" --ops lookup,insert --seed 7
has "speed-up over classic" bench.out
same "$(values layout)" "blocked classic multiline parquet register ribbon sectorized window"
same "$(values op)" "insert lookup"
same "$(json_value seed run.json) $(json_value format_version run.json)" "7 1"
lacks "$scratch" run.json
lacks host_name run.json
every_row 'fpr > 0.85 * fpr_model && fpr < 1.15 * fpr_model'
every_row 'ns_per_key * mkeys_per_s > 999 && ns_per_key * mkeys_per_s < 1001'

# compare.py prints whole nanoseconds, so it is given the time of a thousand keys.
sed -n 's/.*"real_time":\([^,]*\),.*"ns_per_key":\([^,]*\),.*/\1 \2/p' run.json |
    awk '$1 < 999 * $2 || $1 > 1001 * $2 { exit 1 } END { if (!NR) exit 1 }'

# For a rate, every subject gets the same keys, and the least memory in which it promises that rate.
tiny --rates 1%,1e-7 --layouts classic,blocked,classic:4
same "$(values target_fpr); $(values capacity); $(values size_bytes)" "0.01 1e-07; 13674 3907; 16384"
has classic/lookup/batch/size_bytes:16384/target_fpr:0.01/ run.json
every_row 'fpr_model <= target_fpr && fpr_model > 0.9 * target_fpr'
every_row '(8 * real_bytes / capacity - bits_per_key) ^ 2 < 1e-4 && real_bytes >= size_bytes'
# A rate that is too low to count is the promise, and is marked so.
every_row 'fpr_is_modelled == (target_fpr < 0.01) && !fpr_is_upper_bound && fpr_probes > 0'
every_row 'fpr_is_modelled ? fpr == fpr_model : false_positives > 1000'
tiny --rates 1% --bits-per-key 12 --layouts sectorized --loads 1,2
same "$(values target_fpr): $(values real_bytes | wc -w)" "0 0.01: 2"
tiny --rates 1%,0.1% --layouts fuse8,floor
has "fuse8 where it does not reach that rate" bench.err
every_row 'layout == "fuse8" ? target_fpr == 0.01 : !fpr_is_modelled'
tiny --rates 1% --sizes 64KiB --filters 16 --layouts sectorized
every_row 'fpr > 0.007 && fpr < 0.012'
refuses 2 "--rates 1e-5 would have no effect" bench --rates 1%,1e-5 --layouts fuse8 --sizes L1 --list
refuses 2 "ambiguous" bench --rates 1 --list
refuses 2 "outside" bench --rates 90% --list

# Each shape of keys is a different set, so the same filter meets other false positives.
tiny --keys random,sequential,strings,strides,timestamps,pairs,doubles --layouts parquet
same "$(values false_positives | wc -w)" 7
tiny --strides 3,64k --layouts parquet
same "$(values keys): $(values false_positives | wc -w)" "strides: 2"
tiny --key-bytes 16,64 --layouts parquet
same "$(values keys): $(values false_positives | wc -w)" "strings: 2"
tiny --layouts sectorized --loads 0.5,4
every_row 'load == 4 ? fpr > 0.3 : fpr < 0.0005'
tiny --layouts classic:1,classic:8
every_row 'k == 1 ? fpr > 0.07 : fpr < 0.005'
tiny --layouts sectorized,floor,fuse8 --backends all
every_row 'subject == layout "@" backend'

# However the size divides, every layout gets the same memory and the density of its label.
tiny --sizes 64KiB --filters 1000 --layouts classic,sectorized,register
has "1000 filters of 1 whole cache line" bench.err
same "$(values real_bytes) $(values capacity) $(values access)" "64000 43000 single"
every_row 'fpr > 0.002 && fpr < 0.02'

tiny --filters 16 --fan-outs 1,16 --keys random,strings,hashes
same "$(values access); $(values fan_out)" "dependent each; 1 16"
tiny --layouts sectorized-inline,window-inline --keys random,hashes --ops lookup,insert --access single
same "$(values family) $(values kind)" "sectorized window inline"

# A value that would reach no point is refused.
base=(bench --preset smoke --list)
refuses 2 "one key a call" "${base[@]}" --ops lookup --access batch --batch-sizes 16 --filters 128
refuses 2 "--batch-sizes 16 would have no effect" "${base[@]}" --batch-sizes 16 --filters 128
refuses 2 "--access batch" "${base[@]}" --batch-sizes 16 --access single
refuses 2 "--keys strings" "${base[@]}" --keys random --key-bytes 64
refuses 2 "--keys strides" "${base[@]}" --keys random --strides 8
refuses 2 "--ops build" "${base[@]}" --ops insert --strategies merge
refuses 2 "--ops lookup" "${base[@]}" --ops insert --hit-rates 50%
refuses 2 "--ops lookup" "${base[@]}" --ops insert --probes zipf
refuses 2 "--ops insert would have no effect" "${base[@]}" --ops lookup,insert --filters 4
refuses 2 "needs --filters" "${base[@]}" --fan-outs 4
refuses 2 "cannot exceed" "${base[@]}" --fan-outs 4 --filters 3 --ops lookup
refuses 2 "64 bytes a filter" "${base[@]}" --sizes 1KiB --filters 17 --ops lookup
refuses 2 "choice of backend" "${base[@]}" --layouts scalar-loop --backends portable
refuses 2 "power of two" "${base[@]}" --layouts classic,textbook-poly6 --sizes 3KiB
refuses 2 "string keys" "${base[@]}" --layouts classic,hash-only
refuses 2 "all its keys at once" "${base[@]}" --layouts fuse8 --ops insert --access single
refuses 2 "more than its capacity" "${base[@]}" --layouts cuckoo8 --loads 2 --threads 1
refuses 2 "64 bits" "${base[@]}" --sizes 8GiB --strides 4G

# A ribbon is built whole, from every form of key, and meets its rate in less memory than classic.
tiny --layouts ribbon --rates 1%,1e-6 --sizes 64KiB --keys random,strings,hashes,sequential --ops lookup,insert --seed 5
same "$(values kind) $(values updates) $(values k) $(values supplied)" "layout static 20 7 "
every_row 'real_bytes < 0.85 * size_bytes && fpr_low <= target_fpr && build_ns_per_key > 0'
tiny --layouts ribbon --bits-per-key 2,12,40,200 --sizes 1KiB,64KiB --access batch,single,dependent --backends all
every_row 'real_bytes < 1.1 * size_bytes && fpr_low <= 1.05 * fpr_model'
tiny --layouts ribbon --sizes 64KiB --filters 16 --fan-outs 1,16 --keys random,strings
refuses 2 "all its keys at once" "${base[@]}" --layouts ribbon --ops insert-new
refuses 2 "no other load" "${base[@]}" --layouts ribbon --loads 2

# Filters that size themselves get the same keys, and report what they used.
tiny --layouts sectorized,fuse8,cuckoo16 --ops lookup,insert
same "$(values capacity); $(values updates)" "10922; deletes inserts static"
every_row 'build_ns_per_key > 0 && build_peak_bytes >= real_bytes'
every_row '(8 * real_bytes / capacity - bits_per_key) ^ 2 < 1e-4'
tiny --layouts fuse8,cuckoo8 --ops build
same "$(values layout) $(values strategy)" "cuckoo8 fuse8 none"
tiny --layouts fuse16,cuckoo12 --keys strings --filters 4 --access single,dependent

tiny --access batch,single,dependent --keys random,strings,hashes --layouts classic,parquet
same "$(values access); $(values keys)" "batch dependent single; hashes random strings"
tiny --hit-rates 0,100% --probes uniform,zipf --batch-sizes 1,7 --layouts blocked
same "$(values hit_rate); $(values probes); $(values batch)" "0 1; uniform zipf; 1 7"
tiny --filters 16 --pages small --numa interleave --placement spread --backends all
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

# Where Boost is built, the shapes show what random keys cannot, and it is given hashes as they are.
if blockbloom bench --layouts boost-fast64 --list >/dev/null 2>&1; then
    tiny --layouts boost-fast32-stride1 --sizes 768KiB --keys strides
    every_row 'fpr > 2 * fpr_model'
    tiny --layouts boost-classic,boost-fast64-stride1:17 --bits-per-key 24 --keys hashes --ops lookup,insert
    same "$(values k)" 17
    tiny --layouts boost-fast32-multi,boost-fast32-stride1-multi,boost-fast64-multi --rates 1e-6 --ops lookup,insert
    same "$(values k)" 24
    # In a contest each form brings its lowest k that needs at most a tenth more memory than classic.
    blockbloom bench --preset peers --rates 1e-6 --sizes L2 --list >contest.txt 2>/dev/null
    has boost-fast64-multi:16 contest.txt
    lacks parquet contest.txt
    # A promise that the probes contradict is never passed on as the rate.
    tiny --layouts boost-fast32-stride1:16 --sizes 768KiB --rates 1e-5 --keys strides
    every_row '!fpr_is_modelled && fpr > 2 * fpr_model'
fi

for preset in quick peers rivals shapes full; do
    blockbloom bench --preset "$preset" --list >/dev/null 2>&1
done

tiny --benchmark_filter=^blocked --benchmark_repetitions=4 --benchmark_min_time=3x \
    --benchmark_format=json --benchmark_color=false
same "$(values layout) $(values iterations) $(json_value repetitions run.json)" "blocked 3 4"
cmp bench.out run.json

blockbloom bench --preset full --sizes 16KiB --dry-run --out planned.json >plan.txt 2>/dev/null
has "of memory" plan.txt
[ ! -e planned.json ]
