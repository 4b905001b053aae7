#include "reference.h"
#include "random.h"

__extension__ typedef unsigned __int128 wide;

static const uint64_t block_multiplier = 0xd1342543de82ef95;

static uint64_t mix(uint64_t x) {
    x *= 0xbf58476d1ce4e5b9;
    x ^= x >> 43;
    x *= 0x94d049bb133111eb;
    return x ^ x >> 29;
}

static uint64_t first_word(const bb_options *filter, uint64_t x) {
    uint64_t salt = mix(filter->seed + 0x9e3779b97f4a7c15);
    if (filter->layout == BB_LAYOUT_RIBBON && filter->size_bytes % 64) {
        salt = mix(salt + filter->size_bytes + 0x9e3779b97f4a7c15);
    }
    if (filter->hash == BB_HASH_STIRRED) {
        return mix(x ^ salt);
    }
    wide product = (wide)(x ^ 0x9a6cb2d34d5965a6) * (x + salt);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static uint64_t word(uint64_t first, unsigned index) {
    for (; index > 0; index--) {
        first *= 0x9fb21c651e98df25;
        first ^= first >> 32;
    }
    return first;
}

static uint64_t byte(uint64_t of, unsigned index) {
    return of >> 8 * index & 0xff;
}

static uint64_t choose(const bb_options *filter, uint64_t hash, uint64_t choices) {
    return (uint64_t)(filter->hash == BB_HASH_STIRRED ? (wide)(hash >> 12) * choices >> 52
                                                      : (wide)hash * choices >> 64);
}

static uint64_t first_bit_of_block(const bb_options *filter, uint64_t hash, uint64_t block_bits) {
    return choose(filter, hash, filter->size_bytes * 8 / block_bits) * block_bits;
}

static uint64_t sectorized_bit(uint64_t w, unsigned k, unsigned i) {
    if (k == 4) {
        return 128 * (uint64_t)i + byte(w, 2 * i) / 128 * 64 + byte(w, 2 * i) % 64;
    }
    if (k == 8) {
        return 64 * (uint64_t)i + byte(w, i) % 64;
    }
    return 32 * (uint64_t)i + byte(word(w, i % 2), i / 2) % 32;
}

static uint64_t parquet_bit(const bb_options *filter, uint64_t hash, unsigned i) {
    static const uint32_t salt[] = {0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d,
                                    0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31};
    uint64_t block = (hash >> 32) * (filter->size_bytes / 32) >> 32;
    return 256 * block + 32 * (uint64_t)i + ((uint32_t)hash * salt[i % 8] >> 27);
}

void reference_positions(const bb_options *filter, uint64_t hash, uint64_t *positions) {
    uint64_t w = first_word(filter, hash);
    uint64_t h = w * block_multiplier;
    const bool takes_rounds =
        filter->layout == BB_LAYOUT_WINDOW || filter->layout == BB_LAYOUT_MULTILINE;
    for (unsigned i = 0; i < filter->k; i++) {
        if (takes_rounds && i > 0 && i % 8 == 0) {
            w ^= h << 32 | h >> 32;
            h = w * block_multiplier;
        }
        switch (filter->layout) {
        case BB_LAYOUT_CLASSIC:
            positions[i] = first_bit_of_block(filter, h, 64) + (h >> 21) % 64;
            h *= block_multiplier;
            break;
        case BB_LAYOUT_BLOCKED:
            positions[i] = first_bit_of_block(filter, h, 512) +
                           byte(word(w, i / 8 * 2), i % 8) % 64 * 8 +
                           byte(word(w, i / 8 * 2 + 1), i % 8) % 8;
            break;
        case BB_LAYOUT_SECTORIZED:
            positions[i] = first_bit_of_block(filter, h, 512) + sectorized_bit(w, filter->k, i);
            break;
        case BB_LAYOUT_REGISTER:
            positions[i] = first_bit_of_block(filter, h, 64) + (word(w, i / 10) >> i % 10 * 6) % 64;
            break;
        case BB_LAYOUT_WINDOW:
            positions[i] = 8 * choose(filter, h, filter->size_bytes - 31) + 32 * (uint64_t)(i % 8) +
                           byte(w, i % 8) % 32;
            break;
        case BB_LAYOUT_MULTILINE:
            positions[i] = first_bit_of_block(filter, h, 512) + sectorized_bit(w, 8, i % 8);
            break;
        default:
            positions[i] = parquet_bit(filter, hash, i);
        }
    }
}

static bool band_passes(const uint8_t *window, unsigned width, uint64_t mask) {
    for (unsigned bit = 0; bit < width; bit++) {
        unsigned sum = 0;
        for (unsigned row = 0; row < 64; row++) {
            sum += (unsigned)(mask >> row & 1) & (unsigned)window[row / 8 * width + bit] >> row % 8;
        }
        if (sum % 2) {
            return false;
        }
    }
    return true;
}

static bool ribbon_passes(const bb_options *filter, const uint8_t *bits, uint64_t hash) {
    const unsigned bands = (filter->k + 7) / 8;
    const uint64_t blocks = (filter->size_bytes - 32) / filter->k;
    uint64_t w = first_word(filter, hash);
    bits += 16;
    for (unsigned band = 0; band < bands; band++) {
        const unsigned width = filter->k / bands + (band < filter->k % bands);
        const uint64_t h = w * block_multiplier;
        if (!band_passes(bits + choose(filter, h, blocks - 7) * width, width, w)) {
            return false;
        }
        bits += blocks * width;
        w ^= h << 32 | h >> 32;
    }
    return true;
}

bool reference_probe(const bb_options *filter, uint8_t *bits, uint64_t hash, bool insert) {
    if (filter->layout == BB_LAYOUT_RIBBON) {
        return ribbon_passes(filter, bits, hash);
    }
    uint64_t positions[BB_MAX_K];
    unsigned k = filter->k;
    reference_positions(filter, hash, positions);
    bool present = true;
    for (unsigned i = 0; i < k; i++) {
        present = present && bits[positions[i] / 8] >> positions[i] % 8 & 1;
        bits[positions[i] / 8] |= (uint8_t)((unsigned)insert << positions[i] % 8);
    }
    return present;
}

uint64_t reference_hash_bytes(const bb_options *filter, const void *data, size_t len) {
    return filter->layout == BB_LAYOUT_PARQUET ? XXH64(data ? data : "", len, 0)
                                               : XXH3_64bits_withSeed(data, len, filter->seed);
}

uint64_t reference_hash_u64(const bb_options *filter, uint64_t key) {
    return filter->layout == BB_LAYOUT_PARQUET ? XXH64(&key, sizeof key, 0) : key;
}

uint64_t reference_hash_u32(const bb_options *filter, uint32_t key) {
    return filter->layout == BB_LAYOUT_PARQUET ? XXH64(&key, sizeof key, 0) : key;
}
