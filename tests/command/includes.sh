#!/usr/bin/env bash
# Arrows run one way: a file includes only from its own room and those that the table gives it.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/command/common.sh
. "$root/tests/command/common.sh"

declare -A may_use
lowest="bench/base bench/records"
# stack ROOM...: each may use those before it.
stack() {
    for room; do
        may_use[$room]=$below
        below+=" $room"
    done
}
below="include common"
stack bench/base bench/records bench/harness bench/keys bench/subjects bench/plan bench/measure
may_use[bench/calls]="include bench/base bench/harness"
stack tools/cli tools/ranking tools/report tools/pick tools/shell tools/commands tools
may_use[tools/cli]="include bench/base"
may_use[tools/ranking]="include $lowest tools/cli"
may_use[tools/report]="include $lowest tools/cli tools/ranking"

# Prints "FILE HEADER" for each include of one of the project's own files.
includes() {
    local file name folder
    grep -rE '^ *# *include +["<]' bench tools --include='*.[ch]' --include='*.cpp' |
        sed -E 's/:[^"<]*["<]([^">]*).*/ \1/' | while read -r file name; do
        for folder in "${file%/*}" bench tools include common src; do
            if [ -f "$folder/$name" ]; then
                echo "$file $(realpath --relative-to=. "$folder/$name")"
                break
            fi
        done
    done
}

# Prints each include that goes the wrong way, and any loop among files and their headers.
wrong_arrows() {
    local file header from to
    includes >"$scratch/arrows.txt"
    sed -E 's#^((bench|tools)(/[^/ ]+)?)/[^ ]+ (include|common|src|(bench|tools)(/[^/ ]+)?)/.*#\1 \4 &#' \
        "$scratch/arrows.txt" | while read -r from to file header; do
        [[ " $from ${may_use[$from]:-} " == *" $to "* ]] || echo "$file includes $header"
    done
    sed -E 's/\.(c|h|cpp)( |$)/\2/g' "$scratch/arrows.txt" | { tsort >/dev/null || true; } 2>&1
}

same "$(cd "$root" && wrong_arrows)" ""

# The check itself sees each kind of fault.
mkdir -p bench/base bench/plan tools/report src
echo '#include "plan/high.h"' >bench/base/low.c
echo '#include "../../src/private.h"' >bench/plan/high.h
echo '#include <plan/high.h>' >tools/report/page.c
echo '#include "b.h"' | tee bench/plan/a.c >bench/plan/a.h
echo '#include "a.h"' >bench/plan/b.c
touch src/private.h bench/plan/b.h
wrong_arrows >found.txt
has "bench/base/low.c includes bench/plan/high.h" found.txt
has "bench/plan/high.h includes src/private.h" found.txt
has "tools/report/page.c includes bench/plan/high.h" found.txt
has "loop" found.txt
