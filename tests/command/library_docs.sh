#!/usr/bin/env bash
# Compiles and runs the C in the library's pages and the examples: today's, and those of release 0.2.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/command/common.sh
. "$root/tests/command/common.sh"

build() {
    local flags
    read -ra flags <<<"$C_FLAGS"
    "$CC" "${flags[@]}" -UNDEBUG -Wall -Wextra -Werror -I"$INCLUDE" "$1" "$LIBRARY" -lm -o "$2"
}

# run_page FILE.md: runs each block of C, with an empty `filter` at hand.
run_page() {
    printf '#include <%s.h>\n' assert blockbloom_inline math stdio stdlib string unistd >page.c
    cat >>page.c <<'END'
#define check(status) assert((status) == BB_OK)
int main(void) {
    bb_filter *filter;
END
    awk -v page="${1#"$root"/}" '
        $0 == "```c" {
            inside = 1
            print "check(bb_create(&(bb_options){.capacity = 1000, .fpr = 1e-3}, &filter)); {"
            print "#line " NR + 1 " \"" page "\""
            next
        }
        inside && $0 == "```" { inside = 0; print "} bb_destroy(filter); puts(\"ran\");" }
        inside
        END { print "}" }' "$1" >>page.c
    build page.c page
    ./page >ran.txt
    same "$(grep -c ran ran.txt)" "$(grep -c '^```c' "$1")"
}

first_output=$'apple 1, pear 0\n2 of 4 may be present'

# run_examples FOLDER MOST_BITS: the second is what the LSM tree may take for a key.
run_examples() {
    for example in first join dedup lsm; do
        build "$1/$example.c" "$example"
    done
    same "$(./first)" "$first_output"
    same "$(./join)" "40 of 2048 selected orders may match, from row 2"
    same "$(printf 'a\nb\na\nc\nb' | ./dedup)" $'a\nb\nc'
    ./lsm >lsm.txt
    has "127500 of 127500 keys found" lsm.txt
    awk -v most="$2" '/bits a key/ && $1 < most || /searched/ && $1 + 0 > 0.1 && $1 + 0 < 1 { good++ }
        END { exit good != 2 }' lsm.txt || die "$(cat lsm.txt)"
}

released=$root/tests/examples/release-0.2
for page in library lookups storage parquet; do
    run_page "$root/docs/$page.md"
    run_page "$released/$page.md"
done
run_examples "$root/examples" 8
run_examples "$released" 16
"$CC" -Wall -Wextra -Werror -shared -fPIC -I"$INCLUDE" "$released/plugin.c" -o plugin.so
tiny --plugin plugin.so --layouts example
same "$(values layout)" example

# The README's example is C++ too.
read -ra flags <<<"$CXX_FLAGS"
"$CXX" "${flags[@]}" -std=c++20 -Wall -Wpedantic -Werror -I"$INCLUDE" -x c++ "$root/examples/first.c" \
    -x none "$LIBRARY" -o first
same "$(./first)" "$first_output"
