#!/usr/bin/env bash
# The examples of docs/shell.md run, and give what the page says.
page=$(cd "$(dirname "$0")/../../docs" && pwd)/shell.md
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

command -v parallel >/dev/null || die "install GNU parallel, which the page uses"
export PARALLEL_HOME=$scratch/parallel PARALLEL_SHELL=bash TMPDIR=/tmp
mkdir parallel
awk '/^```/ { inside = $0 == "```sh"; next } inside' "$page" >examples.sh
bash -eo pipefail examples.sh >output.txt

passed=$(head -n 1 output.txt)
[ "$passed" -ge 1000 ]
[ "$passed" -le 1010 ]
same "$(wc -l <new.txt) $(grep -cFxf seen.txt new.txt || true)" "$((2000 - passed)) 0"
has "checksums       correct" output.txt
same "$(cat matches.csv)" $'id,name\n8,"Grace, H."'

head -n 1000 again.txt | cmp - <(head -n 1000 found.txt)
between 0 "$(wc -c <fixed.bb) / $(wc -c <seen.bb)" 0.8
cmp once.txt found.txt
same "$(blockbloom query -c known.bb found.txt)" 2000
tail -n 1000 found.txt | cmp - tuesday.txt
head -n 1000 found.txt | cmp - wednesday.txt
[ -e second.bb ]
cmp all.txt seen.txt

blockbloom build --count 100k --out one.bb seen.txt 2>/dev/null
cmp one.bb whole.bb

# The same line over two hosts, with a stand-in for ssh that runs the command here.
cat >ssh <<'END'
#!/bin/sh
echo "$1" >>hosts.txt
shift 2
exec sh -c "$*"
END
chmod +x ssh
rm -r parts whole.bb
sed -n '/^parallel/,$p' examples.sh | sed 's|^parallel|& --ssh ./ssh -S 2/host1,2/host2|' | bash -e 2>/dev/null
same "$(sort -u hosts.txt | paste -sd' ' -)" "host1 host2"
cmp one.bb whole.bb
