/* Runs each property test on seeds 1 to its count. A failure names its seed. */
#include <signal.h>
#include <unistd.h>

#include "core/tests.h"

#define NAMED(name) #name, test_##name

static const struct
{
	const char *name;
	void (*run)(uint64_t random);
	unsigned seeds;
} tests[] = {
	{NAMED(frequent_items_follows_its_rule), 200},
	{NAMED(space_saving_follows_its_rule), 200},
	{NAMED(filtered_keeps_the_promises), 24},
	{NAMED(filtered_survives_crafted_keys), 3},
	{NAMED(filtered_sheds_long_keys), 1},
	{NAMED(builder_survives_its_image), 6},
	{NAMED(phases_are_asserted), 2},
	{NAMED(overflow_is_refused), 4},
	{NAMED(growth_of_keys_is_foreseen), 2},
	{NAMED(repeated_key_is_never_written), 3},
	{NAMED(oversize_partial_is_cut), 1},
	{NAMED(work_is_linear), 24},
	{NAMED(work_near_the_size_limit), 2},
	{NAMED(frequent_items_chains), 40},
	{NAMED(space_saving_chains), 40},
	{NAMED(filtered_union_keeps_the_promises), 12},
	{NAMED(union_of_exact_parts_is_like_one_pass), 2},
	{NAMED(names_do_not_matter), 3},
	{NAMED(chain_keeps_a_steady_key), 3},
	{NAMED(bytes_match_libc), 2},
	{NAMED(sort_matches_qsort), 200},
	{NAMED(select_matches_qsort), 300},
	{NAMED(sizing_is_the_least), 2000},
	{NAMED(siphash_vectors), 1},
	{NAMED(colliding_keys_take_few_probes), 2},
	{NAMED(colliding_keys_count_right), 10},
	{NAMED(ordinary_keys_stay_on_the_fast_hash), 2},
	{NAMED(damage_is_contained), 150},
	{NAMED(packing_loses_nothing), 150},
	{NAMED(packed_damage_is_caught), 60},
};

static char failure[200];

static void
report_failure(int)
{
	_exit(write(STDERR_FILENO, failure, strlen(failure)) < 0 ? 2 : 1);
}

int
main(void)
{
	size_t count = sizeof(tests) / sizeof(tests[0]);

	signal(SIGABRT, report_failure);
	setvbuf(stdout, nullptr, _IOLBF, 0);
	for (size_t i = 0; i < count; i++)
	{
		for (unsigned seed = 1; seed <= tests[i].seeds; seed++)
		{
			snprintf(failure, sizeof(failure), "FAILED %s, seed %u\n",
					 tests[i].name, seed);
			host_choose_secret(seed);
			tests[i].run(seed);
		}
		printf("ok %s\n", tests[i].name);
	}
	printf("core: %zu passed, 0 failed\n", count);
	return 0;
}
