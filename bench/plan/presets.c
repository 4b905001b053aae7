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
#define END   \
    {         \
        { 0 } \
    }

static const sweep_block smoke[] = {
    {{SIZES = "L1,L2", BITS = "8,12", OPS = "lookup,insert", THREADS = "auto"}}, END};

/* Beyond the caches, filling the filters of one more density can take over half a minute. */
static const sweep_block quick[] = {{{SIZES = CACHES, BITS = "6,8,10,12,16,20"}},
                                    {{SIZES = TIERS, WRITES_TOO, THREADS = "auto"}},
                                    {{SIZES = TIERS, ACCESS = "single"}},
                                    {{SIZES = CACHES, LAYOUTS = "fuse8,fuse16,cuckoo12"}},
                                    END};

static const sweep_block workloads[] = {
    {{SIZES = CACHES, BITS = "6,8,10,12,16,20,24"}},
    {{SIZES = "DRAM", BITS = "8,12,16"}},
    {{SIZES = "ladder", WRITES_TOO, LAYOUTS = "all,floor"}},
    {{SIZES = TIERS, WRITES_TOO, THREADS = "auto"}},
    {{SIZES = TIERS, ACCESS = "single,dependent", LAYOUTS = "all,floor"}},
    {{SIZES = "L2", OPS = "insert,insert-new", ACCESS = "batch,single"}},
    {{SIZES = "DRAM", OPS = "insert-new"}},
    {{SIZES = "L2,DRAM", ACCESS = "batch,single", [AXIS_HIT_RATE] = "0,10%,50%,100%"}},
    {{SIZES = "L3,DRAM", [AXIS_PROBES] = "zipf"}},
    /* A huge batch in cache would make its whole group read its keys from memory. */
    {{SIZES = "L2", BATCHES = "1,7,16,100,1024"}},
    {{SIZES = "DRAM", BATCHES = "1,7,16,100,1024,1M"}},
    {{SIZES = "L2,L3", KEYS = "hashes,strings", ACCESS = "batch,single"}},
    {{SIZES = "L2", KEYS = "strings", ACCESS = "single", WRITES_TOO,
      LAYOUTS = "all,textbook-poly6,textbook-bytes3,libbloom"}},
    {{SIZES = "L3,DRAM", ACCESS = "single", [AXIS_FILTERS] = "4096"}},
    {{SIZES = "L3,DRAM",
      ACCESS = "dependent,each", [AXIS_FILTERS] = "4096", [AXIS_FAN_OUT] = "1,12",
      LAYOUTS = "blocked,sectorized,window"}},
    {{SIZES = "L3", OPS = "build,mixed", THREADS = "auto"}},
    {{SIZES = "L2", [AXIS_LOAD] = "0.5,1,1.5,2,3,4"}},
    {{SIZES = "L2", WRITES_TOO, BACKENDS = "all"}},
    {{SIZES = "DRAM", THREADS = "auto", [AXIS_PLACEMENT] = "auto", [AXIS_NUMA] = "auto"}},
    END};

/* Beyond the caches, where each subject costs seconds and the whole size in memory, Boost is down
 * to its fastest two forms that match our rate. */
#define FAST_IN_DRAM "sectorized,window,floor,boost-fast32-stride1,boost-fast64"
#define FAST FAST_IN_DRAM ",boost-fast32,boost-fast64-stride1"
#define SLOWER "classic,blocked,boost-block,boost-classic"
#define EVERY_CALL WRITES_TOO, ACCESS = "batch,single", BATCHES = "24,4096"
#define INLINED WRITES_TOO, ACCESS = "single", LAYOUTS = "sectorized-inline,window-inline"

/* At 8 and 16 bits, Boost also gets the cheaper k whose rates may still come close to ours. */
static const sweep_block peers[] = {
    {{SIZES = CACHES, EVERY_CALL, LAYOUTS = FAST}},
    {{SIZES = CACHES, EVERY_CALL, LAYOUTS = FAST, BACKENDS = "narrower"}},
    {{SIZES = "DRAM", EVERY_CALL, LAYOUTS = FAST_IN_DRAM}},
    {{SIZES = "DRAM", EVERY_CALL, LAYOUTS = FAST_IN_DRAM, BACKENDS = "narrower"}},
    {{SIZES = TIERS, INLINED}},
    {{SIZES = TIERS, INLINED, BACKENDS = "narrower"}},
    {{SIZES = "L1,L2", WRITES_TOO, LAYOUTS = SLOWER ",libbloom,scalar-loop"}},
    {{SIZES = "L1,L2", WRITES_TOO, LAYOUTS = SLOWER, BACKENDS = "narrower"}},
    {{SIZES = "L2", BITS = "8,16", WRITES_TOO,
      LAYOUTS =
          FAST ",boost-fast32-stride1:4,boost-fast32-stride1:8,boost-fast64:4,boost-fast64:8"}},
    {{SIZES = "L2", KEYS = "strings,hashes", [AXIS_KEY_BYTES] = "16,64",
      LAYOUTS = "sectorized,hash-only"}},
    END};

#define RIVALS "fuse8,fuse16,cuckoo8,cuckoo12,cuckoo16"

/* The layouts' other densities give their curves, from which they are read at each rival's rate.
 * Hashes put the largest in a group of their own, which halves the memory that `full` needs. */
static const sweep_block rivals[] = {
    {{SIZES = CACHES, ACCESS = "batch,single", LAYOUTS = "all," RIVALS}},
    {{SIZES = CACHES, ACCESS = "single", LAYOUTS = "sectorized-inline,window-inline"}},
    {{SIZES = CACHES, BITS = "8,16,24"}},
    {{SIZES = "L1,L2", OPS = "insert", LAYOUTS = "all," RIVALS}},
    {{SIZES = "DRAM", KEYS = "hashes", ACCESS = "batch,single",
      LAYOUTS = "sectorized,fuse8,cuckoo12"}},
    END};

#define SHAPED "sequential,strides,timestamps,pairs,doubles"
#define STRIDES [AXIS_STRIDE] = "1000,65536,4294967296"
#define PROMISERS "all,fuse8,cuckoo12,libbloom,boost-fast32-stride1,boost-fast64"

/* 2^19 keys, then 2^14. */
static const sweep_block shapes[] = {
    {{SIZES = "768KiB", KEYS = SHAPED, STRIDES, LAYOUTS = PROMISERS}}, END};
static const sweep_block more_shapes[] = {
    {{SIZES = "24KiB,768KiB", BITS = "12,24", KEYS = "random," SHAPED, STRIDES,
      LAYOUTS = PROMISERS
      ",boost-fast32,boost-fast64-stride1,boost-block,boost-classic,textbook-bytes3"}},
    END};

static const preset presets[] = {
    {"smoke", {3, 0.001, 0, 1 << 18, 0}, 256 * MIB, {smoke}},
    {"quick", {9, 0.005, 0, 1 << 25, 1}, 256 * MIB, {quick}},
    {"full", {9, 0.010, 0, 1 << 26, 1}, 1024 * MIB, {workloads, peers, rivals, shapes}},
    {"peers", {9, 0.010, 0, 1 << 25, 2}, 1024 * MIB, {peers}},
    {"rivals", {9, 0.010, 0, 1 << 26, 2}, 256 * MIB, {rivals}},
    {"shapes", {3, 0.001, 0, 1 << 23, 0}, 256 * MIB, {shapes, more_shapes}},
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
