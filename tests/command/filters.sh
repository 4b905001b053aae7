#!/usr/bin/env bash
# build, query, merge and info.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

seq 100000 >keys.txt
seq 200001 400000 >absent.txt

# Every key comes back, and the rate is met, however the filter was made.
for way in "" "--count 100k" "--key-type integers" "--seed 5 --hash stirred" "--layout window" "--layout parquet" "--layout classic --k 5" \
    "--layout register" "--layout blocked --key-type integers --count 100k"; do
    read -ra options <<<"$way"
    build "${options[@]}" --fpr 2% --out file.bb keys.txt
    seq 100000 | build "${options[@]}" --fpr 2% --out - - >pipe.bb
    cmp file.bb pipe.bb
    blockbloom query file.bb keys.txt | cmp - keys.txt
    between 3500 "$(blockbloom query -c file.bb absent.txt)" 4300
    between 98000 "$(fact estimated_keys file.bb)" 102000
done
for count in 1 2 7 50 400 3000; do
    for rate in 0.1 0.01 0.000001; do
        seq "$count" | build --fpr "$rate" --out few.bb -
        between 0 "$(fact fpr few.bb)" "$rate"
        same "$(seq "$count" | blockbloom query -c few.bb)" "$count"
    done
done
build --layout sectorized --k 16 --size 256KiB --count 100k --out sized.bb keys.txt
same "$(fact layout sized.bb) $(fact k sized.bb) $(fact size_bytes sized.bb)" "sectorized 16 262144"

# Repeats take no room, and are no surplus.
build --out keys.bb keys.txt
build --out thrice.bb keys.txt keys.txt keys.txt
cmp thrice.bb keys.bb
build --count 100k --out counted.bb keys.txt keys.txt
lacks "more than" build.err
build --count 95k --out counted.bb keys.txt
has "more than --count 95k" build.err
cp keys.bb old.bb
refuses 1 "far more keys" build --count 80k --out old.bb keys.txt
cmp keys.bb old.bb
refuses 1 "far more keys" build --count 1000 --out none.bb - < <(seq inf)
refuses 1 "holds no keys" build --out none.bb /dev/null
refuses 1 "cannot write no/such.bb" build --out no/such.bb keys.txt
refuses 2 "would replace the keys" build --out keys.txt keys.txt
refuses 1 "--size 1KiB is too small" build --size 1KiB --out none.bb keys.txt
refuses 2 "--k: " build --layout sectorized --k 5 --out none.bb keys.txt
refuses 2 "--out is missing" build keys.txt
refuses 2 "cannot be used together" build --fpr 1% --size 1MiB --out none.bb keys.txt
[ ! -e none.bb ]

printf 'caf\351\n' | build --out odd.bb -
has "line 1 is not UTF-8" build.err
printf 'caf\303\251\ncafe\314\201\n' | build --out odd.bb -
has "line 2 has an accent apart" build.err

{ seq 300000; printf 'caf\351\n'; } | build --out odd.bb -
has "line 300001 is not UTF-8" build.err
printf 'a\nb\302\240\n' | build --out odd.bb -
has "line 2 ends in a no-break" build.err
seq 999900 | build --out odd.bb -
same "$(cat build.err)" ""

build --seed 18446744073709551615 --out seed.bb keys.txt
same "$(fact seed seed.bb) $(blockbloom query -c seed.bb keys.txt)" "18446744073709551615 100000"
refuses 2 "64 bits" build --seed 18446744073709551616 --out seed.bb keys.txt

# As grep.
printf 'a\nb c\nd\n' | build --fpr 1e-9 --out three.bb -
printf '\357\273\277d\r\nx\n\nb c\ny\r\na' >mixed.txt
blockbloom query three.bb mixed.txt | cmp - <(printf '\357\273\277d\r\nb c\na\n')
blockbloom query -v three.bb - <mixed.txt | cmp - <(printf 'x\n\ny\r\n')
same "$(blockbloom query -vc - mixed.txt <three.bb)" 3
same "$(echo x | blockbloom query --count three.bb || echo "exit $?")" $'0\nexit 1'
refuses 2 "cannot read missing.txt" query three.bb missing.txt
refuses 2 "keys.txt: " query keys.txt three.bb
refuses 2 "is a filter" query three.bb three.bb
same "$(blockbloom query keys.bb keys.txt 2>&1 >/dev/full || echo "exit $?")" \
    $'blockbloom: cannot write to standard output: No space left on device\nexit 2'
# shellcheck disable=SC2094 # the mistake that must be refused
same "$(ulimit -f 9000 && blockbloom query three.bb mixed.txt 2>&1 >>mixed.txt || echo "exit $?")" \
    $'blockbloom: mixed.txt is also the output\nexit 2'
for handling in - ''; do
    # shellcheck disable=SC2064 # the value is the point
    (trap "$handling" PIPE; blockbloom query -v keys.bb <(seq inf 2>/dev/null || true) 2>closed.err || true) |
        head -n 1 >/dev/null
    same "$(cat closed.err)" ""
done
# An answer does not wait for the end of the input.
coproc blockbloom query three.bb
echo a >&"${COPROC[1]}"
read -r -t 60 answer <&"${COPROC[0]}"
same "$answer" a
input=${COPROC[1]}
exec {input}>&-

# query and query -v split the input between them, and print only lines that it has.
printf 'a\n\nq\ra\n  \nd\r' >odd.txt
blockbloom query three.bb odd.txt 2>notes.txt | cmp - <(printf 'a\nd\r\n')
has "line 3 has a carriage return" notes.txt
blockbloom query -v three.bb odd.txt 2>/dev/null | cmp - <(printf '\nq\ra\n  \n')
printf 'a\rx\rd' | blockbloom query three.bb | cmp - <(printf 'a\rd\r')
printf 'n,key\n1,a\n2,\n\n3,x\n' >rows.csv
same "$(blockbloom query --column key three.bb rows.csv)" $'n,key\n1,a'
same "$(blockbloom query -v --column key three.bb rows.csv)" $'n,key\n2,\n\n3,x'
same "$(blockbloom query -c --column key three.bb rows.csv) $(blockbloom query -vc --column key three.bb rows.csv)" "1 3"

# Strings and integers stay apart.
build --key-type integers --count 100k --out integers.bb keys.txt
same "$(echo 0x10 | blockbloom query integers.bb) $(fact key_type integers.bb)" "0x10 integers"
refuses 2 "integers.bb holds integers" query --key-type strings integers.bb keys.txt
refuses 2 "keys.bb holds strings" query --key-type integers keys.bb keys.txt
refuses 2 "line 1: 'd' is not an integer" query integers.bb mixed.txt

# The library reads what build wrote, and query reads what the library wrote.
cat >both_ways.c <<'END'
#include <blockbloom.h>
int main(void) {
    bb_filter *strings, *integers, *own;
    int wrong = bb_load("keys.bb", &strings) || bb_load("integers.bb", &integers) ||
                !bb_may_contain(strings, "777", 3) || !bb_may_contain_u64(integers, 777) ||
                bb_create(&(bb_options){.capacity = 100, .fpr = 1e-6}, &own) ||
                bb_insert(own, "pear", 4) || bb_insert_u64(own, 7) || bb_save(own, "own.bb");
    if (!wrong) {
        bb_destroy(strings), bb_destroy(integers), bb_destroy(own);
    }
    return wrong;
}
END
read -ra flags <<<"$C_FLAGS"
"$CC" "${flags[@]}" -I"$INCLUDE" both_ways.c "$LIBRARY" -lm -o both_ways
./both_ways
same "$(printf 'pear\nplum\n' | blockbloom query own.bb 2>notes.txt)" pear
has "reading strings" notes.txt
refuses 2 "give --key-type" query own.bb keys.txt
same "$(seq 9 | blockbloom query --key-type integers own.bb)" 7
same "$(fact layout "$GOLDEN/v1-blocked-11.bb") $(fact k "$GOLDEN/v1-blocked-11.bb")" "blocked 11"

# Parts merge into the whole, or say how they differ.
build --count 100k --out whole.bb keys.txt
head -n 30000 keys.txt | build --count 100k --out a.bb -
tail -n 70000 keys.txt | build --count 100k --out b.bb -
build --count 100k --out empty.bb /dev/null
blockbloom merge a.bb - empty.bb --out a.bb < <(cat b.bb) 2>/dev/null
cmp a.bb whole.bb
refuses 1 "three.bb (" merge a.bb three.bb --out none.bb
refuses 1 "integers.bb holds integers, but" merge a.bb integers.bb --out none.bb
cp "$GOLDEN/v2-sectorized-8.bb" unstated.bb
echo 0x7 | build --key-type integers --layout sectorized --k 8 --size 960 --out stated.bb -
blockbloom merge stated.bb unstated.bb --out both.bb 2>notes.txt
has "neither will the whole" notes.txt
same "$(echo key0 | blockbloom query --key-type strings both.bb) $(echo 7 | blockbloom query --key-type integers both.bb)" "key0 7"
blockbloom merge unstated.bb stated.bb --key-type integers --out both.bb
same "$(fact key_type both.bb)" integers
refuses 1 "goes on after its filter" merge - --out none.bb < <(cat a.bb b.bb)
[ ! -e none.bb ]

# A ribbon is read like any other filter, and never changed.
for way in "" "--count 1M" "--key-type integers --seed 5" "--ignore-case"; do
    read -ra options <<<"$way"
    build "${options[@]}" --static --fpr 2% --out ribbon.bb keys.txt
    sort -r keys.txt keys.txt | build "${options[@]}" --layout ribbon --fpr 2% --out - - | cmp - ribbon.bb
    blockbloom query --lazy ribbon.bb keys.txt | cmp - keys.txt
    between 1500 "$(blockbloom query -c ribbon.bb absent.txt)" 4300
    same "$(fact layout ribbon.bb) $(fact estimated_keys ribbon.bb) $(fact stated_fpr ribbon.bb)" "ribbon 100000 0.02"
done
build --static --fpr 1e-9 --out ribbon.bb keys.txt
same "$(seq 99999 100002 | blockbloom dedup --count 9 --also ribbon.bb later.bb)" $'100001\n100002'
same "$(seq 200000 | blockbloom query -c --also ribbon.bb later.bb)" 100002
refuses 1 "ribbon.bb is a ribbon" add ribbon.bb absent.txt
refuses 1 "ribbon.bb is a ribbon" dedup ribbon.bb absent.txt
refuses 1 "ribbon.bb is a ribbon" merge keys.bb ribbon.bb --out none.bb
refuses 1 "--force" build --static --count 9 --out ribbon.bb /dev/null
for _ in 1 2; do
    build --static --count 9 --out bare.bb /dev/null
done
same "$(fact estimated_keys bare.bb)" 0
refuses 1 "--size 1KiB is too small" build --static --size 1KiB --out none.bb keys.txt
refuses 1 "do not fit in memory" build --static --count 500G --out none.bb keys.txt
refuses 2 "not --layout classic" build --static --layout classic --out none.bb keys.txt
refuses 2 "--hash: " build --static --hash stirred --out none.bb keys.txt
blockbloom size --count 1M --fpr 1% >sizes.txt
same "$(grep -cE '^(multiline |ribbon .*never changes)' sizes.txt)" 2

# Damage is named.
head -c 5000 whole.bb >cut.bb
{ cat cut.bb; printf 'changed'; tail -c +5008 whole.bb; } >changed.bb
cat a.bb b.bb >joined.bb
gzip -c whole.bb >whole.bb.gz
: >nothing.bb
for file in cut.bb changed.bb joined.bb nothing.bb; do
    refuses 1 "$file" info "$file"
    refuses 2 "$file" query "$file" keys.txt
done
refuses 1 "compressed with gzip" info whole.bb.gz
