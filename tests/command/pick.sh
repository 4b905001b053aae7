#!/usr/bin/env bash
# pick and size: what they measure, refuse and advise. pick_from.sh has --from and the printed C.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

blockbloom size --count 100M --fpr 0.1% --json >size.json
same "$(json_value layout size.json) $(json_value k size.json)" "classic 10"
same "$(json_value bits_per_key size.json | cut -c1-6)" 14.377
has '"parquet"' size.json

# Whatever is advised is then accepted.
for request in "500M 1e-14" "1 1e-300" "3 1e-19" "1T 1e-9" "77777 1e-17"; do
    refuses 1 "the nearest possible is --fpr" size --count "${request% *}" --fpr "${request#* }"
    blockbloom size --count "${request% *}" --fpr "$(sed 's/.*--fpr //' refused.line)" >/dev/null
done
refuses 1 "the nearest possible is --memory '1.72 MiB', or --fpr 1.78%" \
    pick --count 1M --fpr 0.1% --memory 1MiB
refuses 1 "at a rate of 50% or less; the nearest possible is --memory '177 KiB'" \
    pick --count 1M --memory 1KiB
refuses 1 "no filter holds" pick --count 1M --fpr 0.5% --memory 1.15MiB
has " would do if the set never changes" refused.err
refuses 1 "limited to 1 TiB" pick --count 1e12 --fpr 0.1%
refuses 1 "cannot delete" pick --count 1M --deletes --fpr 1e-9

# Every option takes effect or is refused.
refuses 2 "--key-bytes is the length of --keys strings" pick --count 1M --keys random --key-bytes 99
refuses 2 "--batch-size needs --access batch" pick --count 1M --access single --batch-size 8
refuses 2 "--filters needs another --access" pick --count 1M --filters 8 --access batch
refuses 2 "--fan-out 4 needs --filters" pick --count 1M --fan-out 4
refuses 2 "more than --count" pick --count 10 --filters 11
refuses 2 "insert-new changes it" pick --count 1M --scenario dedup --static
refuses 2 "insert-new has none" pick --count 1M --scenario dedup --probes 1M
refuses 2 "--deletes" pick --count 1M --static --deletes
refuses 2 "--exhaustive" pick --count 1M --from "$GOLDEN/v1-results.json" --exhaustive
refuses 2 "--backend" pick --count 1M --backend mmx

blockbloom pick --count 5k --key-bytes 40 --backend portable >advice.txt 2>progress.txt
lacks $'\r' progress.txt
has "Assuming --keys strings" advice.txt
has "Measured at the real size" advice.txt
has "with the portable backend" advice.txt
has "Break-even" advice.txt
blockbloom pick --count 5k --access single --backend portable >advice.txt 2>/dev/null
lacks -inline advice.txt

blockbloom pick --count 5k --scenario lsm --code >lsm.txt 2>/dev/null
has "Assuming --filters 8 --fan-out 8 --access each --keys strings" lsm.txt
has "bb_may_contain_each(" lsm.txt

# Each k is first timed with few keys, where a ribbon needs more than its share of the memory.
blockbloom pick --count 30k --miss-cost 100ns --static >advice.txt 2>/dev/null
has "Measured at the real size" advice.txt

seq 9000 | blockbloom pick --scenario dedup --key-file - --json >dedup.json 2>/dev/null
same "$(json_value count dedup.json)" 9000

# Nearly all hits is not all hits.
seq 9996 >keys.txt
seq 10000 >probes.txt
blockbloom pick --key-file keys.txt --probe-file probes.txt --json >hits.json 2>/dev/null
has "--hit-rate 0.9996" hits.json
lacks '"recommendation": "none"' hits.json
blockbloom pick --count 1G --hit-rate 100% --json >hits.json
same "$(json_value recommendation hits.json)" none

# The build line reads the keys as pick did: here --column is for the probes alone.
seq -f '%.0f,a' 5000 >list.txt
seq -f '%.0f,b' 5000 >probes.csv
blockbloom pick --key-file list.txt --probe-file probes.csv --column 1 >advice.txt 2>/dev/null
eval "$(grep '^blockbloom build' advice.txt)" 2>/dev/null
same "$(blockbloom query --count keys.bb list.txt 2>/dev/null)" 5000

blockbloom pick --count 5k --deletes --json >deletes.json 2>/dev/null
same "$(json_value recommendation deletes.json | tr -d 0-9)" cuckoo
has "does not ship" deletes.json
has '"code": null' deletes.json

# A plug-in that promises no rate competes at the size where it is measured to meet it.
read -ra flags <<<"$C_FLAGS"
"$CC" "${flags[@]}" -shared -fPIC -I"$INCLUDE" "$INCLUDE/../examples/plugin.c" -o example.so
blockbloom pick --count 5k --fpr 2% --plugin ./example.so >plugin.txt 2>/dev/null
same "$(awk '$1 == "example" { print ($6 + 0 > 1.6 && $6 + 0 <= 2) }' plugin.txt)" 1
blockbloom pick --count 5k --fpr 1% --memory 6400 --plugin ./example.so >/dev/null 2>notes.txt
has "left out: example, since it does not keep within the ceilings" notes.txt

# Under a memory cap, smaller filters are timed, and pick says so. Sanitizers need all addresses.
if [[ $C_FLAGS != *sanitize* && $(uname) == Linux ]]; then
    (ulimit -v 160000 && blockbloom pick --count 1G --miss-cost 2us >capped.txt 2>/dev/null)
    has "limited by the address-space limit" capped.txt
    has "Doubt: The filters that were timed fit the caches better" capped.txt
fi
