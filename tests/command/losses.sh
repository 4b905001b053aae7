#!/usr/bin/env bash
# Mistakes, races and full filters lose no key and no file.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

seq 100000 >keys.txt

# A closed stream lends its descriptor to no file, and is an error to use.
cp keys.txt ids.csv
blockbloom build --out closed.bb ids.csv 2>&-
same "$(blockbloom query -c closed.bb keys.txt)" 100000
refuses 1 "cannot read standard input" build --count 10 --out none.bb - <&-
same "$(blockbloom query closed.bb keys.txt 2>&1 >&- || echo "exit $?")" \
    $'blockbloom: cannot write to standard output: Bad file descriptor\nexit 2'

# while_querying COMMAND OPTION...: changes live.bb once a query of it has given its first answer.
while_querying() {
    local status=0
    rm -f answers.txt
    cp closed.bb live.bb
    # shellcheck disable=SC2094 # the answers are only looked at
    { echo 1 && eventually test -s answers.txt && eval "$1" && cat keys.txt; } |
        blockbloom query "${@:2}" live.bb >answers.txt 2>query.err || status=$?
    echo "$status $(wc -l <answers.txt) $(grep -c changed query.err || true)"
}
build --seed 1 --out other.bb keys.txt
echo 1 | build --out short.bb -
for change in "cp other.bb live.bb" "cp short.bb live.bb" \
    "dd if=/dev/zero of=live.bb bs=4k seek=1 count=9 conv=notrunc 2>/dev/null"; do
    same "$(while_querying "$change")" "0 100001 0"
    same "$(while_querying "$change" --lazy)" "2 1 1"
done
same "$(while_querying "build --seed 1 --out live.bb keys.txt" --lazy)" "0 100001 0"
refuses 2 "--lazy" query --lazy - keys.txt < <(cat closed.bb)

# An output's name that was forgotten, and a pipeline whose first command failed.
mkdir lists parts
for part in 1 2 3 4 5 6 7; do
    seq "${part}00000" "${part}99999" >"lists/$part.txt"
    build --count 700k --out "parts/$part.bb" "lists/$part.txt"
done
cp parts/1.bb first.bb
refuses 1 "--force" build --out lists/*.txt
refuses 1 "--force" merge parts/*.bb --out lists/1.txt
same "$(wc -l <lists/1.txt)" 100000
refuses 1 "--force" merge --out parts/*.bb
refuses 1 "--force" build --count 2M --out parts/1.bb /dev/null
cmp parts/1.bb first.bb
for _ in 1 2; do
    blockbloom merge --out whole.bb parts/*.bb
    build --count 10 --out empty.bb /dev/null
done
cp whole.bb again.bb
blockbloom merge parts/2.bb --out again.bb
cmp again.bb parts/2.bb
blockbloom merge --force --out again.bb parts/3.bb
cmp again.bb parts/3.bb
build --force --count 10 --out again.bb /dev/null
cmp again.bb empty.bb
build --force --count 700k --out ids.csv lists/1.txt
cmp ids.csv first.bb

# Runs that rewrite one file take turns.
for part in 2 3 4; do
    blockbloom merge first.bb "parts/$part.bb" --out first.bb 2>/dev/null &
    blockbloom add first.bb "lists/$((part + 3)).txt" 2>/dev/null &
done
wait
cmp first.bb whole.bb

# One that something else has replaced meanwhile stays.
mkfifo slow
cp parts/1.bb swapped.bb
{ cp parts/2.bb swapped.bb && echo 5; } >slow &
refuses 1 "changed it in the meantime" add swapped.bb slow
cmp swapped.bb parts/2.bb

# Access stays as it was, whatever the folder would hand down.
mkdir shared
cp short.bb shared/listed.bb && cp short.bb shared/plain.bb
if setfacl -m u:12345:rw,g::-,o::- shared/listed.bb 2>/dev/null; then
    setfacl -d -m u:54321:rw shared
    for file in shared/listed.bb shared/plain.bb; do
        before=$(getfacl -n "$file")
        build --out "$file" keys.txt
        same "$(getfacl -n "$file")" "$before"
    done
fi
# A mount point is refused before the keys are read, which here would never end.
if unshare -rm mount --bind short.bb shared/plain.bb 2>/dev/null; then
    unshare -rm sh -c 'mount --bind short.bb shared/plain.bb &&
        ! yes | blockbloom build --count 9 --out shared/plain.bb -' 2>mount.err
    has "mount point" mount.err
fi

# No command lets a filter fill until it no longer filters.
for part in 1 2 3 4 5 6 7; do
    build --count 100k --fpr 0.1% --out "parts/$part.bb" "lists/$part.txt"
    build --size 64KiB --out "parts/$part.sized" "lists/$part.txt"
done
same "$(fact stated_fpr parts/1.bb) $(fact stated_fpr parts/1.sized)" "0.001 null"
refuses 1 "far more keys" merge parts/*.bb --out -
refuses 1 "too full" merge parts/*.sized --out none.bb
cp parts/1.bb full.bb
refuses 1 "far more keys" add full.bb - < <(seq inf)
refuses 1 "far more keys" add full.bb - < <(seq 15000)
cmp full.bb parts/1.bb
refuses 1 "too full" add parts/1.sized lists/*.txt
seq 5000 | blockbloom add full.bb - lists/1.txt 2>notes.txt
has "has room for at 0.1%" notes.txt
same "$(seq 5000 | cat - lists/1.txt | blockbloom query -c full.bb)" 105000

# Sanitizers need more address space than this limit leaves.
if [[ $C_FLAGS != *-fsanitize* ]] && (ulimit -v 60000 && blockbloom --version) >/dev/null 2>&1; then
    head -c 60000000 /dev/zero | tr '\0' a >long.txt
    (ulimit -v 60000 && refuses 1 "line 1 is too long for the memory" build --count 9 --out none.bb long.txt)
    (ulimit -v 60000 && refuses 1 "with --count" build --out none.bb - < <(seq inf))
fi
[ ! -e none.bb ]
same "$(find . -name '*.tmp')" ""
