// Boost.Bloom, inlined into the timed loops. Built once by each compiler, as PEER_COMPILER.
#include <array>
#include <boost/bloom.hpp>
#include <utility>

extern "C" {
#include "subjects/loops.h"
}

namespace {

// Hands out the prepared memory. Being local, it also keeps the two builds' templates apart.
template <class T> struct prepared_memory {
    using value_type = T;
    unsigned char *bits;

    explicit prepared_memory(unsigned char *memory) : bits(memory) {}
    template <class U> prepared_memory(const prepared_memory<U> &other) : bits(other.bits) {}
    T *allocate(std::size_t /*count*/) {
        return reinterpret_cast<T *>(bits);
    }
    void deallocate(T * /*memory*/, std::size_t /*count*/) {}
    bool operator==(const prepared_memory &other) const {
        return bits == other.bits;
    }
    bool operator!=(const prepared_memory &other) const {
        return bits != other.bits;
    }
};

namespace bloom = boost::bloom;

template <std::size_t Rounds, class Block, std::size_t Stride = 0>
using filter = bloom::filter<uint64_t, Rounds, Block, Stride, boost::hash<uint64_t>,
                             prepared_memory<unsigned char>>;

template <std::size_t K> using fast32 = filter<1, bloom::fast_multiblock32<K>>;
template <std::size_t K> using fast32_stride1 = filter<1, bloom::fast_multiblock32<K>, 1>;
template <std::size_t K> using fast64 = filter<1, bloom::fast_multiblock64<K>>;
template <std::size_t K> using line_block = filter<1, bloom::block<uint64_t[8], K>>;
template <std::size_t K> using classic = filter<K, bloom::block<unsigned char, 1>>;

struct operations {
    double (*rate)(std::size_t keys, std::size_t bits);
    void *(*create)(uint8_t *bits, std::size_t size);
    void (*destroy)(void *);
    subject_action lookup, insert;
};

// The first base of every handle, so that an action can find the code for its k.
struct tagged {
    const operations *own;
};

template <class Filter> struct adapter : tagged {
    Filter bits;

    adapter(uint8_t *memory, std::size_t size)
        : tagged{&table}, bits(8 * size, prepared_memory<unsigned char>(memory)) {}

    static adapter *from(void *handle) {
        return static_cast<adapter *>(static_cast<tagged *>(handle));
    }
    // NOLINTNEXTLINE(readability-non-const-parameter): the filter writes to it
    static void *create(uint8_t *memory, std::size_t size) {
        return static_cast<tagged *>(new adapter(memory, size));
    }
    static void destroy(void *handle) {
        delete from(handle);
    }
    LOOP bool lookup_one(void *handle, uint64_t key) {
        return from(handle)->bits.may_contain(key);
    }
    LOOP bool insert_one(void *handle, uint64_t key) {
        from(handle)->bits.insert(key);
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
    LOOP size_t insert_batch(void *handle, bb_keys batch, const request * /*r*/) {
        const auto *keys = static_cast<const uint64_t *>(batch.items);
        from(handle)->bits.insert(keys, keys + batch.count);
        return 0;
    }
    [[gnu::flatten]] static size_t lookup(void *const *handles, const request *r) {
        return r->access == ACCESS_BATCH ? each_batch(handles, r, lookup_batch)
                                         : each_integer(handles, r, lookup_one);
    }
    [[gnu::flatten]] static size_t insert(void *const *handles, const request *r) {
        return r->access == ACCESS_BATCH ? each_batch(handles, r, insert_batch)
                                         : each_integer(handles, r, insert_one);
    }

    static constexpr operations table = {Filter::fpr_for, create, destroy, lookup, insert};
};

// Boost's k is a template argument, so each one that may be best is compiled.
constexpr std::size_t lowest_k = 3, highest_k = 14;

template <template <std::size_t> class Family> struct family {
    template <std::size_t... I> static constexpr auto tabulate(std::index_sequence<I...> /*k*/) {
        return std::array<const operations *, sizeof...(I)>{
            &adapter<Family<lowest_k + I>>::table...};
    }
    static const operations &at(std::size_t k) {
        static constexpr auto by_k = tabulate(std::make_index_sequence<highest_k - lowest_k + 1>());
        return *by_k[k - lowest_k];
    }

    static const char *plan(point *one, double *fpr_model) {
        const std::size_t bits = 8 * one->size_bytes;
        if (one->k == 0) {
            one->k = lowest_k;
            for (std::size_t k = lowest_k + 1; k <= highest_k; k++) {
                if (at(k).rate(one->capacity, bits) < at(one->k).rate(one->capacity, bits)) {
                    one->k = k;
                }
            }
        }
        if (one->k < lowest_k || one->k > highest_k) {
            return "it is built for k from 3 to 14";
        }
        *fpr_model = at(one->k).rate(point_members(one), bits);
        return one->size_bytes < SUBJECT_SLACK_BYTES ? "it needs 128 bytes or more" : nullptr;
    }
    static void *attach(bb_filter *storage, const point *one) {
        return at(one->k).create(bits_of(storage), one->size_bytes);
    }
};

const operations &operations_of(void *handle) {
    return *static_cast<tagged *>(handle)->own;
}

void detach(void *handle) {
    operations_of(handle).destroy(handle);
}

size_t lookup(void *const *handles, const request *r) {
    return operations_of(handles[0]).lookup(handles, r);
}

size_t insert(void *const *handles, const request *r) {
    return operations_of(handles[0]).insert(handles, r);
}

#define QUOTE(token) #token
#define NAME_OF(macro) QUOTE(macro)
#define JOIN(a, b) a##b
#define SUBJECTS_OF(compiler) JOIN(boost_subjects_, compiler)

template <template <std::size_t> class Family>
constexpr subject describe(const char *name, double rough_ns) noexcept {
    return {name,
            NAME_OF(PEER_COMPILER),
            family<Family>::plan,
            family<Family>::attach,
            detach,
            {lookup, insert, nullptr},
            true,
            false,
            rough_ns,
            BB_LAYOUT_AUTO};
}

} // namespace

const subject SUBJECTS_OF(PEER_COMPILER)[] = {
    describe<fast32>("boost-fast32", 2),   describe<fast32_stride1>("boost-fast32-stride1", 3),
    describe<fast64>("boost-fast64", 3),   describe<line_block>("boost-block", 5),
    describe<classic>("boost-classic", 9), {}};
