#include "presets.h"

#include <string.h>

#define SIZES [AXIS_SIZE]
#define BITS [AXIS_BITS]
#define OPS [AXIS_OP]
#define ACCESS [AXIS_ACCESS]
#define THREADS [AXIS_THREADS]
#define LAYOUTS [AXIS_SUBJECT]
#define KEYS [AXIS_KEYS]
#define TIERS "L1,L2,L3,DRAM"
#define END   \
    {         \
        { 0 } \
    }

static const sweep_block smoke[] = {
    {{SIZES = "L1,L2", BITS = "8,12", OPS = "lookup,insert", THREADS = "auto"}}, END};

static const sweep_block quick[] = {{{SIZES = "L1,L2,L3", BITS = "6,8,10,12,16,20"}},
                                    {{SIZES = "DRAM", BITS = "8,12,16"}},
                                    {{SIZES = TIERS, OPS = "lookup,insert", THREADS = "auto"}},
                                    {{SIZES = TIERS, ACCESS = "single"}},
                                    END};

static const sweep_block full[] = {
    {{SIZES = TIERS, BITS = "6,8,10,12,16,20,24"}},
    {{SIZES = "ladder", OPS = "lookup,insert", LAYOUTS = "all,floor"}},
    {{SIZES = TIERS, OPS = "lookup,insert", THREADS = "auto"}},
    {{SIZES = TIERS, ACCESS = "single,dependent", LAYOUTS = "all,floor"}},
    {{SIZES = "L2,DRAM", OPS = "insert,insert-new", ACCESS = "batch,single"}},
    {{SIZES = "L2,DRAM", ACCESS = "batch,single", [AXIS_HIT_RATE] = "0,10%,25%,50%,75%,100%"}},
    {{SIZES = "L3,DRAM", [AXIS_PROBES] = "zipf"}},
    {{SIZES = "L2,DRAM", [AXIS_BATCH] = "1,7,16,100,1024,1M"}},
    {{SIZES = "L2,L3", KEYS = "sequential,hashes,strings", ACCESS = "batch,single"}},
    {{SIZES = "L2", KEYS = "strings", ACCESS = "single", OPS = "lookup,insert",
      LAYOUTS = "all,textbook-poly6,textbook-bytes3,libbloom"}},
    {{SIZES = "L3,DRAM", ACCESS = "single", [AXIS_FILTERS] = "4096"}},
    {{SIZES = "L3,64MiB", OPS = "build", THREADS = "auto"}},
    {{SIZES = "L3", OPS = "mixed", THREADS = "auto"}},
    {{SIZES = "L2", [AXIS_LOAD] = "0.5,1,1.5,2,3,4"}},
    {{SIZES = "L2", OPS = "lookup,insert", [AXIS_BACKEND] = "all"}},
    {{SIZES = "DRAM", THREADS = "auto", [AXIS_PLACEMENT] = "auto", [AXIS_NUMA] = "auto"}},
    END};

/* Boost gets its best k, and the cheaper ones whose rates may still come close to ours. */
static const char rivals[] =
    "classic,blocked,sectorized,floor,boost-fast32,boost-fast32:8,boost-fast32-stride1,"
    "boost-fast32-stride1:4,boost-fast32-stride1:8,boost-fast64,boost-fast64:4,boost-fast64:8,"
    "boost-block,boost-classic";

static const sweep_block peers[] = {
    {{SIZES = TIERS, BITS = "8,12,16", OPS = "lookup,insert", ACCESS = "batch,single",
      LAYOUTS = rivals}},
    {{SIZES = "L3,DRAM", OPS = "lookup,insert", ACCESS = "batch,single",
      LAYOUTS = rivals, [AXIS_PAGES] = "small"}},
    {{SIZES = TIERS, BITS = "8,12,16", OPS = "lookup,insert", ACCESS = "single",
      LAYOUTS = "sectorized-inline"}},
    {{SIZES = "L1,L2,L3", OPS = "lookup,insert", LAYOUTS = "libbloom,scalar-loop"}},
    {{SIZES = "L1,L2,L3", OPS = "lookup,insert", LAYOUTS = "sectorized", [AXIS_BACKEND] = "all"}},
    {{SIZES = TIERS, THREADS = "auto", LAYOUTS = "sectorized,floor"}},
    {{SIZES = "L2,L3", KEYS = "strings,hashes", [AXIS_KEY_BYTES] = "16,64",
      LAYOUTS = "sectorized,hash-only"}},
    END};

static const preset presets[] = {
    {"smoke", {3, 0.001, 0, 1 << 18, 0}, 256 * MIB, {smoke}},
    {"quick", {9, 0.010, 0, 1 << 25, 2}, 256 * MIB, {quick}},
    {"full", {9, 0.015, 0, 1 << 27, 2}, 1024 * MIB, {full, peers}},
    {"peers", {9, 0.015, 0, 1 << 25, 2}, 1024 * MIB, {peers}},
};

const preset *find_preset(const char *name) {
    const char *names[COUNT_OF(presets) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        names[i] = presets[i].name;
    }
    int index;
    return parse_choice("preset", name, names, &index) ? &presets[index] : NULL;
}

const sweep_block *preset_block(const preset *p, size_t index) {
    for (size_t part = 0; part < COUNT_OF(p->parts) && p->parts[part]; part++) {
        for (const sweep_block *block = p->parts[part]; block->values[AXIS_SIZE]; block++) {
            if (index-- == 0) {
                return block;
            }
        }
    }
    return NULL;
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
