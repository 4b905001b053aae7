#include "presets.h"

#include <string.h>

#define SIZES [AXIS_SIZE]
#define BITS [AXIS_BITS]
#define OPS [AXIS_OP]
#define ACCESS [AXIS_ACCESS]
#define THREADS [AXIS_THREADS]
#define LAYOUTS [AXIS_SUBJECT]
#define KEYS [AXIS_KEYS]
#define BACKENDS [AXIS_BACKEND]
#define BATCHES [AXIS_BATCH]
#define WRITES_TOO OPS = "lookup,insert"
#define CACHES "L1,L2,L3"
#define TIERS "L1,L2,L3,DRAM"
#define END {.rates = nullptr}

#define TO_A_MILLIONTH "10%,1%,0.1%,1e-4,1e-5,1e-6"
#define EVERY_DECADE TO_A_MILLIONTH ",1e-7,1e-8,1e-9"

static const sweep_block smoke[] = {
    {.values = {SIZES = "L1,L2", BITS = "8,12", OPS = "lookup,insert", THREADS = "auto"}}, END};

/* Beyond the caches, filling the filters for one more rate can take most of a minute, and so can
 * shared inserts beyond L2. So every size is timed at one density, and the estimator carries what
 * a size costs over to the other rates. */
static const sweep_block quick[] = {{.values = {SIZES = "L2", WRITES_TOO}, .rates = TO_A_MILLIONTH},
                                    {.values = {SIZES = "L3"}, .rates = "10%,0.1%,1e-6"},
                                    {.values = {SIZES = TIERS, THREADS = "auto"}},
                                    {.values = {SIZES = TIERS, OPS = "insert"}},
                                    {.values = {SIZES = "L1,L2", OPS = "insert", THREADS = "auto"}},
                                    {.values = {SIZES = TIERS, ACCESS = "single"}},
                                    {.values = {SIZES = CACHES, LAYOUTS = "fuse8,fuse16,cuckoo12"}},
                                    END};

static const sweep_block workloads[] = {
    {.values = {SIZES = CACHES, WRITES_TOO}, .rates = EVERY_DECADE},
    {.values = {SIZES = "DRAM"}, .rates = "1%,1e-4,1e-6,1e-9"},
    {.values = {SIZES = "ladder", WRITES_TOO, LAYOUTS = "all,floor"}},
    {.values = {SIZES = TIERS, WRITES_TOO, THREADS = "auto"}},
    {.values = {SIZES = TIERS, ACCESS = "single,dependent", LAYOUTS = "all,floor"}},
    {.values = {SIZES = "L2", OPS = "insert,insert-new", ACCESS = "batch,single"}},
    {.values = {SIZES = "DRAM", OPS = "insert-new"}},
    {.values = {SIZES = "L2,DRAM", ACCESS = "batch,single", [AXIS_HIT_RATE] = "0,10%,50%,100%"}},
    {.values = {SIZES = "L3,DRAM", [AXIS_PROBES] = "zipf"}},
    /* A huge batch in cache would make its whole group read its keys from memory. */
    {.values = {SIZES = "L2", BATCHES = "1,7,16,100,1024"}},
    {.values = {SIZES = "DRAM", BATCHES = "1,7,16,100,1024,1M"}},
    {.values = {SIZES = "L2,L3", KEYS = "hashes,strings", ACCESS = "batch,single"}},
    {.values = {SIZES = "L2", KEYS = "strings", ACCESS = "single", WRITES_TOO,
                LAYOUTS = "all,textbook-poly6,textbook-bytes3,libbloom"}},
    {.values = {SIZES = "L3,DRAM", ACCESS = "single", [AXIS_FILTERS] = "4096"}},
    {.values = {SIZES = "L3,DRAM", ACCESS = "dependent,each", [AXIS_FILTERS] = "4096",
                [AXIS_FAN_OUT] = "1,12", LAYOUTS = "blocked,sectorized,window"}},
    {.values = {SIZES = "L3", OPS = "build,mixed", THREADS = "auto"}},
    {.values = {SIZES = "L2", [AXIS_LOAD] = "0.5,1,1.5,2,3,4"}},
    {.values = {SIZES = "L2", WRITES_TOO, BACKENDS = "all"}},
    {.values = {SIZES = "DRAM", THREADS = "auto", [AXIS_PLACEMENT] = "auto", [AXIS_NUMA] = "auto"}},
    END};

/* A contest leaves out the forms that do not suit its rate, so one list serves every rate. */
#define CONTEST(list) .rates = list, .is_contest = true
#define TABLE_RATES "1%,1e-4,1e-6"
#define STATIC_RATES "1%,0.4%"
#define EACH_BACKEND BACKENDS = "default,narrower"
#define ONE_KEY WRITES_TOO, ACCESS = "single", EACH_BACKEND
#define LONG_OR_ONE WRITES_TOO, ACCESS = "batch,single", EACH_BACKEND
#define EVERY_CALL LONG_OR_ONE, BATCHES = "24,4096"

#define OURS "sectorized,window,multiline"
#define OURS_INLINE "sectorized-inline,window-inline,multiline-inline"
#define BOOST_32 "boost-fast32,boost-fast32-stride1,boost-fast32-multi,boost-fast32-stride1-multi"
#define BOOST_64 "boost-fast64,boost-fast64-stride1,boost-fast64-multi"
#define BOOST BOOST_32 "," BOOST_64

/* Boost takes a batch of 24 one key at a time, so its single calls stand for that, and one form at
 * each rate confirms it. L1 tells little that L2 does not. */
static const sweep_block peers[] = {
    {.values = {SIZES = "L1", EVERY_CALL, LAYOUTS = OURS ",boost-fast32"}, CONTEST("1%")},
    {.values = {SIZES = "L1", LONG_OR_ONE, LAYOUTS = BOOST}, CONTEST("1%")},
    {.values = {SIZES = "L1", ONE_KEY, LAYOUTS = OURS_INLINE}, CONTEST("1%")},
    {.values = {SIZES = "L2,L3", EVERY_CALL, LAYOUTS = OURS ",boost-fast32,boost-fast32-multi"},
     CONTEST(TABLE_RATES)},
    {.values = {SIZES = "L2,L3", LONG_OR_ONE, LAYOUTS = BOOST}, CONTEST(TABLE_RATES)},
    {.values = {SIZES = "L2,L3", ONE_KEY, LAYOUTS = OURS_INLINE}, CONTEST(TABLE_RATES)},
    /* Beyond the caches each subject costs seconds and the whole size in memory, so only the forms
     * that touch the fewest lines compete. */
    {.values = {SIZES = "DRAM", EVERY_CALL, LAYOUTS = "sectorized,boost-fast64"}, CONTEST("1%")},
    {.values = {SIZES = "DRAM", EVERY_CALL, LAYOUTS = "multiline,boost-fast32-stride1"},
     CONTEST("1e-4")},
    {.values = {SIZES = "DRAM", EVERY_CALL, LAYOUTS = "multiline,boost-fast64-multi"},
     CONTEST("1e-6")},
    {.values = {SIZES = "DRAM", ONE_KEY, LAYOUTS = "sectorized-inline,multiline-inline"},
     CONTEST(TABLE_RATES)},
    {.values = {SIZES = "DRAM", LONG_OR_ONE, LAYOUTS = "boost-fast32"}, CONTEST("1%")},
    {.values = {SIZES = "DRAM", WRITES_TOO, LAYOUTS = "floor"}, CONTEST("1%")},
    /* Sets that never change. A fuse filter has one rate, and builds slowly beyond the caches. */
    {.values = {SIZES = "L2,L3", EACH_BACKEND, LAYOUTS = "sectorized,ribbon,fuse8"},
     .rates = STATIC_RATES},
    {.values = {SIZES = "L2,L3", OPS = "insert", LAYOUTS = "sectorized,ribbon,fuse8"},
     .rates = STATIC_RATES},
    {.values = {SIZES = "DRAM", EACH_BACKEND, LAYOUTS = "sectorized,ribbon"},
     .rates = STATIC_RATES},
    {.values = {SIZES = "DRAM", LAYOUTS = "fuse8"}, .rates = "0.4%"},
    /* The whole curve. A caller with a batch may also give Boost its keys one by one. */
    {.values = {SIZES = "L2", WRITES_TOO, EACH_BACKEND, LAYOUTS = "all," BOOST},
     CONTEST(EVERY_DECADE)},
    {.values = {SIZES = "L2", ONE_KEY, LAYOUTS = BOOST}, CONTEST(EVERY_DECADE)},
    {.values = {SIZES = "L2", WRITES_TOO,
                LAYOUTS = "boost-block,boost-classic,libbloom,scalar-loop"},
     CONTEST(TABLE_RATES)},
    {.values = {SIZES = "L2", KEYS = "strings,hashes", [AXIS_KEY_BYTES] = "16,64",
                LAYOUTS = "sectorized,hash-only"}},
    END};

#define RIVALS "fuse8,fuse16,cuckoo8,cuckoo12,cuckoo16"

/* The layouts' curves are there to be read at each rival's rate. */
static const sweep_block rivals[] = {
    {.values = {SIZES = CACHES, ACCESS = "batch,single", LAYOUTS = "all," RIVALS}},
    {.values = {SIZES = CACHES, ACCESS = "single", LAYOUTS = "sectorized-inline,window-inline"}},
    {.values = {SIZES = CACHES}, .rates = "10%,1%,0.1%,1e-4,1e-5"},
    {.values = {SIZES = "L1,L2", OPS = "insert", LAYOUTS = "all," RIVALS}},
    {.values = {SIZES = "DRAM", ACCESS = "batch,single",
                LAYOUTS = "sectorized,ribbon,fuse8,cuckoo12"},
     .rates = "0.4%"},
    END};

#define SHAPED "sequential,strides,timestamps,pairs,doubles"
#define STRIDES [AXIS_STRIDE] = "1000,65536,4294967296"
#define PROMISERS "all,fuse8,cuckoo12,libbloom,boost-fast32-stride1,boost-fast64"

/* 2^19 keys, then 2^14. */
static const sweep_block shapes[] = {
    {.values = {SIZES = "768KiB", KEYS = SHAPED, STRIDES, LAYOUTS = PROMISERS}}, END};
static const sweep_block more_shapes[] = {
    {.values = {SIZES = "24KiB,768KiB", BITS = "12,24", KEYS = "random," SHAPED, STRIDES,
                LAYOUTS = PROMISERS
                ",boost-fast32,boost-fast64-stride1,boost-block,boost-classic,textbook-bytes3"}},
    END};

static const preset presets[] = {
    {"smoke", {3, 0.001, 0, 1 << 18, 0}, 256 * MIB, 1 << 24, {smoke}},
    {"quick", {9, 0.005, 0, 1 << 25, 1}, 256 * MIB, 1 << 20, {quick}},
    {"full", {9, 0.010, 0, 1 << 26, 1}, 1024 * MIB, 1 << 24, {workloads, peers, rivals, shapes}},
    {"peers", {9, 0.005, 0, 1 << 25, 2}, 1024 * MIB, 1 << 24, {peers}},
    {"rivals", {9, 0.010, 0, 1 << 26, 2}, 256 * MIB, 1 << 24, {rivals}},
    {"shapes", {3, 0.001, 0, 1 << 23, 0}, 256 * MIB, 1 << 24, {shapes, more_shapes}},
};

const preset *find_preset(const char *name) {
    const char *names[COUNT_OF(presets) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        names[i] = presets[i].name;
    }
    int index;
    return parse_choice("preset", name, names, &index) ? &presets[index] : nullptr;
}

const sweep_block *preset_block(const preset *p, size_t index) {
    for (size_t part = 0; part < COUNT_OF(p->parts) && p->parts[part]; part++) {
        for (const sweep_block *block = p->parts[part]; block->values[AXIS_SIZE]; block++) {
            if (index-- == 0) {
                return block;
            }
        }
    }
    return nullptr;
}

bool preset_has(const preset *p, axis a, const char *values) {
    const sweep_block *block;
    for (size_t i = 0; (block = preset_block(p, i)); i++) {
        if (block->values[a] && strstr(block->values[a], values)) {
            return true;
        }
    }
    return false;
}
