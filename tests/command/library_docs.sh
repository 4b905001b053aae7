#!/usr/bin/env bash
# Compiles and runs the C in the library's pages, and the LSM example.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/command/common.sh
. "$root/tests/command/common.sh"

build() {
    local flags
    read -ra flags <<<"$C_FLAGS"
    "$CC" "${flags[@]}" -UNDEBUG -Wall -Wextra -Werror -I"$INCLUDE" "$1" "$LIBRARY" -lm -o "$2"
}

for page in library lookups storage parquet; do
    printf '#include <%s.h>\n' assert blockbloom_inline math stdio stdlib string unistd >"$page.c"
    cat >>"$page.c" <<'END'
#define check(status) assert((status) == BB_OK)
int main(void) {
    bb_filter *filter;
END
    awk -v page="$page.md" '
        $0 == "```c" {
            inside = 1
            print "check(bb_create(&(bb_options){.capacity = 1000, .fpr = 1e-3}, &filter)); {"
            print "#line " NR + 1 " \"" page "\""
            next
        }
        inside && $0 == "```" { inside = 0; print "} bb_destroy(filter); puts(\"ran\");" }
        inside
        END { print "}" }' "$root/docs/$page.md" >>"$page.c"
    build "$page.c" "$page"
    "./$page" >ran.txt
    same "$(grep -c ran ran.txt)" "$(grep -c '^```c' "$root/docs/$page.md")"
done

build "$root/examples/lsm.c" lsm
./lsm >lsm.txt
has "127500 of 127500 keys found" lsm.txt
# Unfolded, the filters would take 72 bits a key.
awk '/bits a key/ && $1 < 16 || /searched/ && $1 + 0 > 0.1 && $1 + 0 < 1 { good++ }
    END { exit good != 2 }' lsm.txt || die "$(cat lsm.txt)"
