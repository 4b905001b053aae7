#!/usr/bin/env bash
# pick --from, and the C and the build line that pick prints.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"
old=$GOLDEN/v1-results.json

recommends() {
    blockbloom pick --from "$old" --json --count "${@:2}" >pick.json 2>/dev/null
    same "$(json_value recommendation pick.json)" "$1"
}
recommends none 100k --miss-cost 0.05ns
recommends classic 100k --miss-cost 1ms --memory 200kB
has "Interpolated between 16 KiB and 256 KiB" pick.json

# The file's doubts carry over.
has "The run is from blockbloom 0.1" pick.json
has "The run noted: the load average is 1.7" pick.json
recommends sectorized 100k --fpr 1% --threads 2
same "$(json_value verdict pick.json)" "in doubt"
has "is unstable: other guests share" pick.json

# No measurement stands in for another.
cannot() {
    refuses 1 "$1" pick --from "$old" --count "${@:2}"
    has "cannot answer" refused.line
}
cannot "--access dependent" 100k --access dependent
cannot "--keys strings --key-bytes 4096" 100k --keys strings --key-bytes 4096
cannot "--keys hashes" 100k --keys hashes
cannot "--hit-rates 0.75" 100k --hit-rate 75%
cannot "--batch-sizes 16" 100k --batch-size 16
cannot "--filters 10" 100k --filters 10
cannot "--backends avx2; it can answer for --backend avx512" 100k --backend avx2
cannot "around its size" 1G
cannot "at its k" 1M --fpr 1e-9
seq 9000 >keys.txt
cannot "not measured on these keys" 7000 --key-file keys.txt
blockbloom pick --from "$old" --count 50k --fpr 1e-6 >advice.txt
has "Doubt: Left out, for lack of measurements: classic with k = 20" advice.txt
lacks "int main" advice.txt
has "bb_options options = {" advice.txt

# The report and pick give one answer, for one machine or several.
reference=$GOLDEN/../../results/reference.json
agree() {
    local from=() file
    for file in "${@:3}"; do
        from+=(--from "$file")
    done
    blockbloom report "${@:3}" --count "$1" --fpr "$2" --brief --out page >report.txt 2>/dev/null
    blockbloom pick "${from[@]}" --count "$1" --fpr "$2" >advice.txt 2>notes.txt
    same "$(grep '^Use ' report.txt | tail -1)" "$(grep '^Use .* bits a key' advice.txt)"
}
agree 10M 0.001% "$reference"
agree 50k 2% "$old"
agree 100k 1% "$old" "$reference"
has "on the slowest machine" advice.txt

# A file with one backend answers for that one, and says so.
tiny --backends portable --out portable.json
agree 10k 1% portable.json
[ "$(json_value backend portable.json)" = portable ] || has "as for --backend portable" notes.txt
tiny --layouts classic --out classic.json
tiny --layouts blocked --out blocked.json
refuses 1 "cannot answer together" pick --count 10k --from classic.json --from blocked.json

# uses CALL SUBJECT ACCESS KEYS OP [FILTERS FAN-OUT]: with only that subject measured, the program
# makes the filter that was recommended, and gets its answers through that call.
read -ra flags <<<"$C_FLAGS"
uses() {
    local filters=${6:-1} fan_out=${7:-1} expected="2 of 3 may be present"
    tiny --layouts "$2:8" --access "$3" --keys "$4" --ops "$5" --filters "$filters" \
        --fan-outs "$fan_out" --sizes 4KiB,32KiB
    blockbloom pick --from run.json --count 10k --access "$3" --keys "$4" --op "$5" \
        --filters "$filters" --fan-out "$fan_out" --code >advice.txt
    sed -n '/^#include <blockbloom.h>/,$p' advice.txt >program.c
    has "$1(" program.c
    "$CC" "${flags[@]}" -std=c11 -Wall -Wextra -Werror -I"$INCLUDE" program.c "$LIBRARY" -lm -o program
    [ "$5" = lookup ] || expected="1 of 3 new"
    same "$(./program)" "$(sed -n 's/.*size_bytes = \([0-9]*\).*/\1/p' program.c) bytes; $expected"
}
uses bb_may_contain_batch blocked batch hashes lookup
uses bb_may_contain sectorized single strings lookup
uses bb_may_contain_u64 classic dependent random lookup 4 2
uses bb_may_contain_each sectorized each strings lookup 4 2
uses bb_may_contain_each sectorized each random lookup 4 2
uses bb_may_contain_each parquet each random lookup 4 2
uses bb_insert_new_batch sectorized batch strings insert-new
uses bb_insert_new_hash sectorized single hashes insert-new
uses bb_inline_open_as window-inline single hashes lookup
uses bb_inline_may_contain sectorized-inline single random lookup
uses bb_may_contain_batch window batch random lookup

# The build line makes the same filter.
seq 10000 >keys.txt
eval "$(grep '^blockbloom build' advice.txt)" 2>/dev/null
blockbloom info keys.bb --json >info.json
same "$(json_value layout info.json) $(json_value k info.json)" "window 8"
has ".size_bytes = $(json_value size_bytes info.json)}" program.c
same "$(blockbloom query keys.bb keys.txt --count)" 10000

# A ribbon is named unless the set is fixed. Then it competes, and a builder makes it.
tiny --layouts ribbon,classic --sizes 4KiB,32KiB --bits-per-key 8
blockbloom pick --from run.json --count 10k >advice.txt
has "Use classic" advice.txt
has "If the set never changes, ribbon with k = 7 needs" advice.txt
for options in "--access batch" "--access each --filters 4 --fan-out 2"; do
    read -ra workload <<<"${options/fan-out/fan-outs}"
    tiny --layouts ribbon --sizes 4KiB,32KiB --bits-per-key 8 "${workload[@]}"
    read -ra workload <<<"$options"
    blockbloom pick --from run.json --count 10k --fpr 1% --static --code "${workload[@]}" >advice.txt
    sed -n '/^#include <blockbloom.h>/,$p' advice.txt >program.c
    has "bb_builder_finish(" program.c
    "$CC" "${flags[@]}" -std=c11 -Wall -Wextra -Werror -I"$INCLUDE" program.c "$LIBRARY" -lm -o program
    ./program >ran.txt
    has "2 of 3 may be present" ran.txt
done
eval "$(grep '^blockbloom build' advice.txt | sed 's/--out/--force --out/')" 2>/dev/null
blockbloom info keys.bb --json >info.json
same "$(json_value layout info.json) $(json_value k info.json)" "ribbon 7"
