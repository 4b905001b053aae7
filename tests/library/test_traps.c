/* The two ways of losing a filter's rate that docs/library.md warns of, and their cures. */
#include "check.h"

enum { KEYS = 20000, PROBES = 2000000 };

/* Of the absent keys that pass a first filter, the share that pass a second with the same keys. */
static double share_through_both(bb_layout layout, uint64_t second_seed) {
    bb_options options = {.capacity = KEYS, .fpr = 0.02, .layout = layout};
    bb_filter *first = insert_range(create(options), 0, KEYS);
    options.seed = second_seed;
    bb_filter *second = insert_range(create(options), 0, KEYS);
    double passed_first = 0, passed_both = 0;
    for (uint64_t key = KEYS; key < KEYS + PROBES; key++) {
        if (bb_may_contain_u64(first, key)) {
            passed_first++;
            passed_both += bb_may_contain_u64(second, key);
        }
    }
    bb_destroy(first), bb_destroy(second);
    return passed_both / passed_first;
}

TEST(filters_in_a_chain_need_seeds_of_their_own) {
    EACH_LAYOUT(layout) {
        assert_true(share_through_both(layout, 0) == 1);
        if (layout != BB_LAYOUT_PARQUET) {
            assert_near(share_through_both(layout, 1), 0.02, 0.2);
        }
    }
}

/* The rate of one of 16 shards, which the top bits of a key's hash under `router` choose. */
static double rate_of_a_shard(bb_layout layout, bb_options router) {
    bb_filter *filter = create((bb_options){.capacity = KEYS, .fpr = 0.01, .layout = layout});
    double passed = 0;
    for (uint64_t key = 0, taken = 0; taken < 6 * KEYS; key++) {
        if (bb_hash_for(&router, &key, sizeof key) >> 60 != 0) {
            continue;
        }
        if (taken++ < KEYS) {
            assert_ok(bb_insert(filter, &key, sizeof key));
        } else {
            passed += bb_may_contain(filter, &key, sizeof key);
        }
    }
    bb_destroy(filter);
    return passed / (5 * KEYS);
}

TEST(parquet_shards_need_a_hash_of_their_own) {
    assert_true(rate_of_a_shard(BB_LAYOUT_PARQUET, (bb_options){.layout = BB_LAYOUT_PARQUET}) >
                0.9);
    assert_near(rate_of_a_shard(BB_LAYOUT_PARQUET, (bb_options){.seed = 1}), 0.01, 0.2);
    assert_near(rate_of_a_shard(BB_LAYOUT_SECTORIZED, (bb_options){.layout = BB_LAYOUT_SECTORIZED}),
                0.01, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_in_a_chain_need_seeds_of_their_own),
        cmocka_unit_test(parquet_shards_need_a_hash_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
