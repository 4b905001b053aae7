#!/usr/bin/env bash
# A filter that lives on: add, dedup, --also and --ignore-case.
example=$(cd "$(dirname "$0")/../../examples" && pwd)/dedup.c
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

seq 100000 >keys.txt

# Adding gives the bytes of building at once.
for type in strings integers; do
    build --key-type $type --count 100k --out whole.bb keys.txt
    head -n 10 keys.txt | build --key-type $type --count 100k --out grown.bb -
    blockbloom add grown.bb keys.txt
    cmp grown.bb whole.bb
done
refuses 1 "cannot read missing.bb" add missing.bb keys.txt
refuses 1 "line 2" add grown.bb - <<<$'123456\nseven'
cmp grown.bb whole.bb
refuses 2 "must be a file" add - keys.txt
cp "$GOLDEN/v1-sectorized-8.bb" old.bb && chmod u+w old.bb
refuses 1 "give --key-type" add old.bb keys.txt
echo 7 | blockbloom add --key-type integers old.bb -
same "$(echo 7 | blockbloom query --key-type integers old.bb) $(od -An -tu1 -j8 -N1 old.bb | tr -d ' ')" "7 1"

# dedup agrees with awk, on repeats near and far, and over several runs.
awk 'BEGIN { srand(1); for (i = 0; i < 300000; i++) print int(i / 7 + rand() * (i % 2 ? 9 : 50000)) }' >mixed.txt
awk '!seen[$0]++' mixed.txt >expected.txt
for type in strings integers; do
    for part in head tail; do
        $part -n 150000 mixed.txt | blockbloom dedup --count 100k --fpr 1e-9 --key-type $type $type.bb
    done | cmp - expected.txt
    same "$(blockbloom dedup $type.bb mixed.txt) $(blockbloom query -vc $type.bb mixed.txt || true)" " 0"
done
printf 'n,id\r\n1,a\r\n2,\r\n3,"a"\r\n4,\r\n5,b' | blockbloom dedup --count 9 --column id rows.bb |
    cmp - <(printf 'n,id\r\n1,a\r\n2,\r\n4,\r\n5,b\n')
refuses 1 "give --count" dedup none.bb keys.txt
refuses 1 "cannot read missing.txt" dedup --count 9 none.bb missing.txt
refuses 1 "was made for 1e-09" dedup --fpr 1% strings.bb keys.txt
refuses 1 "cannot grow" dedup --count 1M strings.bb keys.txt
refuses 1 "not a blockbloom filter" dedup --count 9 keys.txt mixed.txt
[ ! -e none.bb ]

# The count fits; beyond it dedup saves and stops, and a second file goes on.
for count in 1 30 1000 50000; do
    for rate in 0.2 0.01 0.000001; do
        rm -f full.bb
        seq "$count" | blockbloom dedup --count "$count" --fpr "$rate" full.bb >passed.txt
        if blockbloom dedup full.bb keys.txt >>passed.txt 2>full.err; then
            die "--count $count at $rate never filled"
        fi
        has "--also full.bb" full.err
        blockbloom query full.bb passed.txt | cmp - passed.txt
        # Only the last key may have carried the rate past the limit.
        between "$rate * 0.9999" "$(fact fpr full.bb)" "$rate * (1 + 60 / $(wc -l <passed.txt))"
    done
done
has "line $(($(tail -n 1 passed.txt) + 1)) of keys.txt" full.err
blockbloom dedup --count 100k --also full.bb second.bb keys.txt | cat passed.txt - | cmp - keys.txt
same "$(blockbloom query -c second.bb passed.txt || true)" 0
same "$(blockbloom query -c --also full.bb --also rows.bb second.bb keys.txt)" 100000
refuses 2 "integers.bb holds integers, but" query --also integers.bb strings.bb keys.txt
refuses 2 "standard input" query --also - strings.bb

# So does the example in C stop, here with a smaller capacity.
sed 's/CAPACITY = [0-9]*/CAPACITY = 1000/' "$example" >example.c
read -ra flags <<<"$C_FLAGS"
"$CC" "${flags[@]}" -I"$INCLUDE" example.c "$LIBRARY" -lm -o example
same "$(./example <mixed.txt 2>full.err || echo "exit $?")" "$(head -n 1000 expected.txt && echo "exit 1")"
has "is full" full.err

# A slow pipe is answered at once, and what was answered is saved: in time, and on a signal.
knows() {
    echo "$2" | blockbloom query "$1" >/dev/null 2>&1
}
mkfifo slow
set -m # or a job in the background would ignore SIGINT
for ending in INT TERM KILL; do
    [ $ending = KILL ] && every=1s || every=600s
    blockbloom dedup --count 99 --save-every "$every" $ending.bb slow >$ending.txt &
    exec {feed}>slow
    printf 'a\na\nb\nhalf a li' >&"$feed"
    eventually grep -qs b $ending.txt
    [ $ending != KILL ] || eventually knows KILL.bb b
    kill -$ending $!
    wait $! 2>/dev/null || same "$(kill -l $?)" $ending
    exec {feed}>&-
    same "$(printf 'a\nb\nhalf a li\n' | blockbloom query $ending.bb)" $'a\nb'
done
set +m

# While nobody reads the output, the file has just the lines that went into the pipe, each whole.
blockbloom dedup --count 100k --fpr 1e-9 --save-every 1s stalled.bb keys.txt >slow &
exec {drain}<slow
eventually knows stalled.bb 1
kill -TERM $!
wait $! 2>/dev/null || true
cmp - <(blockbloom query stalled.bb keys.txt) <&"$drain"
exec {drain}<&-

# Lines that could not be written are not remembered.
same "$(blockbloom dedup --count 100k unwritten.bb keys.txt 2>&1 >/dev/full || echo "exit $?")" \
    $'blockbloom: cannot write to standard output: No space left on device\nexit 1'
{ blockbloom dedup unwritten.bb keys.txt 2>closed.err || true; } | head -n 1 >/dev/null
has "was not saved" closed.err
same "$(fact estimated_keys unwritten.bb)" 0

# Runs that start together share one file, and print each line once.
for run in 1 2 3; do
    blockbloom dedup --count 100k --fpr 1e-9 shared.bb keys.txt >"run$run.txt" 2>/dev/null &
done
wait
cat run?.txt | cmp - keys.txt

# Case is ignored by every command that reads the file, and lines stay as they came.
echo DA39A3EE | build --ignore-case --count 9 --fpr 1e-9 --out digests.bb -
echo Ada@Example.org | blockbloom add digests.bb -
same "$(printf 'da39a3ee\nADA@example.ORG\nx\n' | blockbloom query digests.bb)" $'da39a3ee\nADA@example.ORG'
same "$(printf 'Da39a3ee\nNew\nnEW\n' | blockbloom dedup --count 9 --also digests.bb heir.bb)" New
same "$(fact ignore_case heir.bb) $(fact ignore_case strings.bb)" "true false"
refuses 2 "built without it" query --ignore-case strings.bb keys.txt
refuses 2 "but strings.bb was not" query --also strings.bb digests.bb keys.txt
refuses 1 "but strings.bb was not" merge strings.bb digests.bb --out none.bb
refuses 2 "is for strings" build --ignore-case --key-type integers --out none.bb keys.txt
