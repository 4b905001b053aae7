// Boost.Bloom, inlined into the timed loops. Built by each compiler, for each instruction set.
// Were the builds to share a namespace, the linker would keep one copy of each of Boost's
// functions, and so mix their instruction sets.
#define JOIN(a, b) a##b
#define NAMESPACE_OF(build) JOIN(build, _namespace)
#define boost NAMESPACE_OF(BUILD_NAME)
#define BOOST_USER_CONFIG \
    "boost/config/user.hpp" // its default is written so that it would be renamed

#include <algorithm>
#include <array>
#include <boost/bloom.hpp>
#include <utility>

extern "C" {
#include "subjects/bare_array.h"
#include "subjects/build.h"
#include "subjects/loops.h"
}

namespace {

// Hands out the prepared memory.
template <class T> struct prepared_memory {
    using value_type = T;
    unsigned char *bits;

    explicit prepared_memory(unsigned char *memory) : bits(memory) {}
    template <class U> prepared_memory(const prepared_memory<U> &other) : bits(other.bits) {}
    T *allocate(std::size_t /*count*/) {
        return reinterpret_cast<T *>(bits);
    }
    void deallocate(T * /*memory*/, std::size_t /*count*/) {}
    bool operator==(const prepared_memory &other) const = default;
};

namespace bloom = boost::bloom;

// Boost remixes any hash that does not declare itself good.
struct already_hashed {
    using is_avalanching = std::true_type;
    std::size_t operator()(uint64_t hash) const {
        return hash;
    }
};

// When a multiply reads its key from memory, Zen 4 makes that wait for the insert before, and
// single inserts take four times as long. Lookups are faster without this.
LOOP uint64_t in_a_register(uint64_t key) {
    __asm__("" : "+r"(key));
    return key;
}

template <class Hash, std::size_t Rounds, class Block, std::size_t Stride = 0>
using filter = bloom::filter<uint64_t, Rounds, Block, Stride, Hash, prepared_memory<unsigned char>>;

template <class H, std::size_t K> using fast32 = filter<H, 1, bloom::fast_multiblock32<K>>;
template <class H, std::size_t K>
using fast32_stride1 = filter<H, 1, bloom::fast_multiblock32<K>, 1>;
template <class H, std::size_t K> using fast64 = filter<H, 1, bloom::fast_multiblock64<K>>;
template <class H, std::size_t K>
using fast64_stride1 = filter<H, 1, bloom::fast_multiblock64<K>, 1>;
template <class H, std::size_t K> using line_block = filter<H, 1, bloom::block<uint64_t[8], K>>;
template <class H, std::size_t K> using classic = filter<H, K, bloom::block<unsigned char, 1>>;

// Eight bits in each of K / 8 blocks, which is how Boost reaches low rates in little memory.
template <class H, std::size_t K>
using fast32_multi = filter<H, K / 8, bloom::fast_multiblock32<8>>;
template <class H, std::size_t K>
using fast32_stride1_multi = filter<H, K / 8, bloom::fast_multiblock32<8>, 1>;
template <class H, std::size_t K>
using fast64_multi = filter<H, K / 8, bloom::fast_multiblock64<8>>;

// What Boost's rounding and alignment may add to the size: three lines at k = 17, and one more.
constexpr uint64_t slack_bytes = 256;

struct operations {
    double (*rate)(std::size_t keys, std::size_t bits);
    void *(*create)(bare_array memory);
    void (*destroy)(void *);
    bb_subject_loop lookup, insert;
};

// The first base of every handle, so that an action can find the code for its k.
struct tagged {
    bare_array memory;
    const operations *own;
};

template <class Filter> struct adapter : tagged {
    Filter bits;

    explicit adapter(bare_array array)
        : tagged{array, &table}, bits(8 * array.size, prepared_memory<unsigned char>(array.bits)) {}

    static adapter *from(void *handle) {
        return static_cast<adapter *>(static_cast<tagged *>(handle));
    }
    static void *create(bare_array array) {
        return static_cast<tagged *>(new adapter(array));
    }
    static void destroy(void *handle) {
        delete from(handle);
    }
    LOOP bool lookup_one(void *handle, uint64_t key) {
        return from(handle)->bits.may_contain(key);
    }
    LOOP bool insert_one(void *handle, uint64_t key) {
        from(handle)->bits.insert(in_a_register(key));
        return false;
    }
    // Only counts, which is less work than the bitmap that the library also writes.
    LOOP size_t lookup_batch(void *handle, bb_keys batch, const request * /*r*/) {
        const auto *keys = static_cast<const uint64_t *>(batch.items);
        size_t total = 0;
        from(handle)->bits.may_contain(keys, keys + batch.count,
                                       [&total](uint64_t, bool present) { total += present; });
        return total;
    }
    [[gnu::flatten]] static size_t lookup(void *const *handles, const request *r) {
        return r->access == BB_SUBJECT_BATCH ? each_batch(handles, r, lookup_batch)
                                             : each_integer(handles, r, lookup_one);
    }
    // As a local variable, the filter cannot be aliased by the bytes that an insert writes.
    [[gnu::flatten]] static size_t insert(void *const *handles, const request *r) {
        if (r->filter_of) {
            return each_insert(handles, r, insert_one);
        }
        Filter local = std::move(from(handles[0])->bits);
        const auto *keys = static_cast<const uint64_t *>(r->keys.items);
        const size_t count = r->keys.count, batch = r->batch;
        if (r->access == BB_SUBJECT_BATCH) {
            for (size_t first = 0; first < count; first += batch) {
                local.insert(keys + first, keys + std::min(count, first + batch));
            }
        } else {
            for (size_t i = 0; i < count; i++) {
                local.insert(in_a_register(keys[i]));
            }
        }
        from(handles[0])->bits = std::move(local);
        return 0;
    }

    static constexpr operations table = {Filter::fpr_for, create, destroy, lookup, insert};
};

// Boost's k is a template argument, so each one that may be best is compiled.
struct every_k {
    static constexpr unsigned lowest = 3, highest = 17, step = 1;
    static constexpr const char *refusal = "it is built for k from 3 to 17";
};

struct whole_blocks {
    static constexpr unsigned lowest = 16, highest = 40, step = 8;
    static constexpr const char *refusal = "it is built for k of 16, 24, 32 and 40";
};

template <template <class, std::size_t> class Family, class K> struct family {
    template <class Hash, std::size_t... I>
    static constexpr auto tabulate(std::index_sequence<I...> /*k*/) {
        return std::array<const operations *, sizeof...(I)>{
            &adapter<Family<Hash, K::lowest + I * K::step>>::table...};
    }
    template <class Hash = boost::hash<uint64_t>> static const operations &at(std::size_t k) {
        static constexpr auto by_k =
            tabulate<Hash>(std::make_index_sequence<(K::highest - K::lowest) / K::step + 1>());
        return *by_k[(k - K::lowest) / K::step];
    }

    static const char *plan(bb_subject_spec *spec) {
        const std::size_t bits = 8 * spec->size_bytes;
        if (spec->k == 0) {
            spec->k = K::lowest;
            for (unsigned k = K::lowest + K::step; k <= K::highest; k += K::step) {
                if (at(k).rate(spec->capacity, bits) < at(spec->k).rate(spec->capacity, bits)) {
                    spec->k = k;
                }
            }
        }
        if (spec->k < K::lowest || spec->k > K::highest || spec->k % K::step != 0) {
            return K::refusal;
        }
        spec->fpr = at(spec->k).rate(spec->keys, bits);
        return spec->size_bytes < slack_bytes ? "it needs 256 bytes or more" : nullptr;
    }
    static void *create(const bb_subject_spec *spec) {
        bare_array array;
        if (!bare_array_open(&array, spec, slack_bytes)) {
            return nullptr;
        }
        return (spec->hashed ? at<already_hashed>(spec->k) : at(spec->k)).create(array);
    }
};

const operations &operations_of(void *handle) {
    return *static_cast<tagged *>(handle)->own;
}

void destroy(void *handle) {
    operations_of(handle).destroy(handle);
}

size_t lookup(void *const *handles, const request *r) {
    return operations_of(handles[0]).lookup(handles, r);
}

size_t insert(void *const *handles, const request *r) {
    return operations_of(handles[0]).insert(handles, r);
}

template <template <class, std::size_t> class Family, class K = every_k>
constexpr bb_subject describe(const char *name) noexcept {
    bb_subject s{};
    s.name = name;
    s.flags = BB_SUBJECT_MIXES;
    s.plan = family<Family, K>::plan;
    s.create = family<Family, K>::create;
    s.destroy = destroy;
    s.reset = bare_array_reset;
    s.merge = bare_array_merge;
    s.bytes_used = bare_array_bytes;
    s.data = bare_array_data;
    s.lookup_loop = lookup;
    s.insert_loop = insert;
    return s;
}

constexpr bb_subject subjects[] = {
    describe<fast32>("boost-fast32"),
    describe<fast32_stride1>("boost-fast32-stride1"),
    describe<fast64>("boost-fast64"),
    describe<fast64_stride1>("boost-fast64-stride1"),
    describe<line_block>("boost-block"),
    describe<classic>("boost-classic"),
    describe<fast32_multi, whole_blocks>("boost-fast32-multi"),
    describe<fast32_stride1_multi, whole_blocks>("boost-fast32-stride1-multi"),
    describe<fast64_multi, whole_blocks>("boost-fast64-multi")};

} // namespace

EXPORT_SUBJECTS(subjects);
