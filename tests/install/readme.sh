#!/usr/bin/env bash
# Runs the README's shell blocks in a fresh clone, at smoke size, and checks that its C is the
# example that is compiled.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/command/common.sh
. "$root/tests/command/common.sh"

git clone -q "$root" "a clone"
cd "a clone"

blocks() {
    awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' README.md
}
blocks c | diff - examples/first.c

# The tests' own command is what CI has just run.
blocks sh | grep -v '^tools/check.sh' |
    sed -E 's/^(tools\/quickstart.sh|build\/blockbloom bench)/& --preset smoke/; s/--count [0-9]+M/--count 10k/' \
        >../commands.sh
bash -e ../commands.sh >../output.txt
has "The report is" ../output.txt
has "2 of 4 may be present" ../output.txt
same "$(git status --porcelain)" ""
