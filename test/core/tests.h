/* A test takes the state of its random numbers, and aborts where it fails. */
#ifndef TEST_TESTS_H
#define TEST_TESTS_H

#include "core/streams.h"

extern void test_frequent_items_follows_its_rule(uint64_t random);
extern void test_space_saving_follows_its_rule(uint64_t random);

extern void test_filtered_keeps_the_promises(uint64_t random);
extern void test_filtered_survives_crafted_keys(uint64_t random);
extern void test_filtered_sheds_long_keys(uint64_t random);

extern void test_builder_survives_its_image(uint64_t random);
extern void test_phases_are_asserted(uint64_t random);
extern void test_overflow_is_refused(uint64_t random);
extern void test_growth_of_keys_is_foreseen(uint64_t random);
extern void test_repeated_key_is_never_written(uint64_t random);
extern void test_oversize_partial_is_cut(uint64_t random);

extern void test_work_is_linear(uint64_t random);
extern void test_work_near_the_size_limit(uint64_t random);

extern void test_frequent_items_chains(uint64_t random);
extern void test_space_saving_chains(uint64_t random);

extern void test_filtered_union_keeps_the_promises(uint64_t random);
extern void test_union_of_exact_parts_is_like_one_pass(uint64_t random);
extern void test_names_do_not_matter(uint64_t random);
extern void test_chain_keeps_a_steady_key(uint64_t random);

extern void test_bytes_match_libc(uint64_t random);
extern void test_sort_matches_qsort(uint64_t random);
extern void test_select_matches_qsort(uint64_t random);
extern void test_sizing_is_the_least(uint64_t random);

extern void test_siphash_vectors(uint64_t random);
extern void test_colliding_keys_take_few_probes(uint64_t random);
extern void test_colliding_keys_count_right(uint64_t random);
extern void test_ordinary_keys_stay_on_the_fast_hash(uint64_t random);

extern void test_damage_is_contained(uint64_t random);

extern void test_packing_loses_nothing(uint64_t random);
extern void test_packed_damage_is_caught(uint64_t random);

#endif
