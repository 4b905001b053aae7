#!/usr/bin/env bash
# Filters from outside the tree: the example, and others that are unusual or broken.
example=$(cd "$(dirname "$0")/../../examples" && pwd)/plugin.c
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# compile NAME SOURCE FLAGS...
compile() {
    "$CC" -O2 -shared -fPIC -I"$INCLUDE" "${@:3}" "$2" -o "$1.so"
}

# variant NAME SED_SCRIPT: the example with a change.
variant() {
    sed -e "s/\"example\"/\"$1\"/" -e "$2" "$example" >"$1.c"
    compile "$1" "$1.c"
}

compile example "$example"
tiny --plugin example.so --ops lookup,insert
has example bench.out
same "$(values kind)" "layout plug-in"
has "hashes, batches" run.json
tiny --plugin example.so --layouts classic --keys strings,sequential --access single,dependent --filters 1,8
same "$(values layout)" "classic example"
has "strings, many filters" run.json
tiny --plugin "$scratch/example.so" --layouts example --keys sequential
awk -v rate="$(values fpr)" 'BEGIN { exit !(rate > 0.009 && rate < 0.014) }'
same "$(values real_bytes) $(values k) $(values fpr_model)" "16384 4 "
tiny --plugin example.so --layouts example --rates 1e-6
has "example promises no rate" bench.err
same "$(values real_bytes) $(values fpr_is_modelled)" "16384 0"
refuses 2 "new keys from old" bench --plugin example.so --ops insert-new --list

# It owns its memory, needs all its keys at once, and is C++: an exact set.
cat >sorted.cpp <<'END'
#include <algorithm>
#include <blockbloom_subject.h>
#include <vector>
using set = std::vector<uint64_t>;
static bb_subject describe() {
    bb_subject s{};
    s.name = "sorted";
    s.create = [](const bb_subject_spec *) -> void * { return new set; };
    s.destroy = [](void *f) { delete static_cast<set *>(f); };
    s.bytes_used = [](const void *f) -> uint64_t { return 8 * static_cast<const set *>(f)->size(); };
    s.build = [](void *f, const uint64_t *words, size_t count) {
        set &all = *static_cast<set *>(f);
        all.insert(all.end(), words, words + count);
        std::sort(all.begin(), all.end());
        return true;
    };
    s.may_contain = [](const void *f, uint64_t word) {
        const set &all = *static_cast<const set *>(f);
        return std::binary_search(all.begin(), all.end(), word);
    };
    return s;
}
static const bb_subject subjects[] = {describe()};
BB_PLUGIN(subjects);
END
c++ -O2 -shared -fPIC -I"$INCLUDE" sorted.cpp -o sorted.so
tiny --plugin sorted.so --plugin example.so --layouts sorted --ops lookup,insert
same "$(values updates) $(values bits_per_key) $(values false_positives)" "static 64 0"
# With no false positive and no promise, the rate is an upper bound.
same "$(values fpr_is_upper_bound) $(values fpr_low)" "1 0"
[ "$(values fpr)" != 0 ]

refuses 1 "cannot read" bench --plugin absent.so --list
refuses 1 "as a shared object" bench --plugin sorted.cpp --list
variant nameless '/^BB_PLUGIN/d'
refuses 1 "no symbol 'blockbloom_plugin'" bench --plugin nameless.so --list
variant newer 's/^BB_PLUGIN.*/const bb_plugin blockbloom_plugin = {99, 1, subjects};/'
refuses 1 "version 99" bench --plugin newer.so --list
variant classic ''
refuses 1 "name that is taken" bench --plugin classic.so --list
variant a,b ''
refuses 1 "needs a name" bench --plugin a,b.so --list
variant blind 's/.may_contain = may_contain/.flags = 0/'
refuses 1 "no 'may_contain'" bench --plugin blind.so --list

# A subject that loses or refuses keys fails by name, and the others are still measured.
failing=(bench --preset smoke --layouts classic --threads 1 --min-time 0.1ms --force --out run.json)
variant lossy 's/|= mask(hash)/|= hash % 999 ? mask(hash) : 0/'
variant full 's/return true/return hash % 999/'
status=0
blockbloom "${failing[@]}" --plugin lossy.so --plugin full.so --plugin example.so >out 2>err || status=$?
has "FALSE NEGATIVES in lossy" err
grep -q "full/.*no room" err
same "$status $(values layout)" "1 classic example"

# One that fails only in a later group loses its earlier points too, and every reader is told.
variant late 's/|= mask(hash)/|= hash % 999 || f->count <= 2048 ? mask(hash) : 0/'
late=(bench --preset smoke --layouts classic --threads 1 --min-time 0.1ms --sizes "16KiB,32KiB"
    --plugin late.so --out late.json)
blockbloom "${late[@]}" >out 2>err && die "a false negative passed"
has "FALSE NEGATIVES in late" err
grep -q "FALSE.*32768" err
same "$(values layout late.json)" classic
has "for losing keys or having no room for them: late." out
blockbloom pick --from late.json --count 15k --fpr 1% >out 2>err
has "Doubt: Failed and left out" out
lacks "cut short" err
refuses 1 "for them: late" compare late.json late.json --fail-above 10%
blockbloom "${late[@]}" --resume >out 2>err && die "resuming forgot the failure"
has "after 8 of 8 points" err

variant fragile 's/^    if (f) {/    if (spec->size_bytes > 16384) __builtin_trap();\n&/'
status=0
(ulimit -c 0 && blockbloom "${failing[@]}" --sizes 16KiB,32KiB --plugin fragile.so) >out 2>err || status=$?
[ "$status" -gt 128 ]
has "crashed with the plug-in fragile.so" err
same "$(values size_bytes) $(values layout)" "16384 classic fragile"
