#!/usr/bin/env bash
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

blockbloom size --count 100M --fpr 0.1% --json >size.json
same "$(json_value layout size.json) $(json_value k size.json)" "classic 10"
same "$(json_value bits_per_key size.json | cut -c1-6) $(grep -c '"layout"' size.json)" "14.377 6"

# The printed program makes the filter that was recommended.
blockbloom pick --count 20k --fpr 0.1% >advice.txt 2>/dev/null
has "Measured at the real size" advice.txt
has "Break-even" advice.txt
sed -n '/^#include <blockbloom.h>/,$p' advice.txt |
    sed 's/^ *bb_destroy(filter);/bb_options o = bb_options_of(filter);\
printf("Use %s with k = %u at %.3g%%\\n", bb_layout_name(o.layout), o.k,\
100 * bb_predict_fpr(o.layout, o.k, o.size_bytes, 20000)); &/' >program.c
read -ra flags <<<"$C_FLAGS"
"$CC" "${flags[@]}" -std=c11 -Wall -Werror -I"$INCLUDE" program.c "$LIBRARY" -lm -o program
./program >made.txt
has "$(sed -n 's/ at .*//p' made.txt) in" advice.txt
has "a rate of $(sed -n 's/.* at //p' made.txt)" advice.txt
has ".size_bytes = $(sed -n 's/ bytes//p' made.txt)}" advice.txt

blockbloom pick --count 5k --scenario lsm >lsm.txt 2>progress.txt
lacks $'\r' progress.txt
has "Assuming --access single --keys strings --miss-cost 50us" lsm.txt
seq 9000 | blockbloom pick --scenario dedup --key-file - --json >dedup.json 2>/dev/null
same "$(json_value count dedup.json)" 9000

recommends() {
    blockbloom pick --from "$GOLDEN/v1-results.json" --json --count "${@:2}" >pick.json 2>/dev/null
    same "$(json_value recommendation pick.json)" "$1"
}
recommends none 100k --miss-cost 0.05ns
recommends none 100k --hit-rate 100%
recommends classic 100k --miss-cost 1ms --memory 200kB
has "Interpolated" pick.json
recommends classic 1G --fpr 1e-7 --memory 4.3GB
has "Extrapolated from 256 KiB" pick.json
refuses 1 "--access dependent" pick --count 1M --from "$GOLDEN/v1-results.json" --access dependent

refuses 1 "the nearest possible is --memory '1.72 MiB', or --fpr 1.78%" \
    pick --count 1M --fpr 0.1% --memory 1MiB
recommends classic 1M --fpr 0.1% --memory '1.72 MiB'
recommends classic 1M --fpr 1.78% --memory 1MiB
