/* What a row costs, counted in the steps that the core reports to its host. */
#include "core/tests.h"

constexpr int ROWS = 40000;
constexpr int MOST_STEPS_A_ROW = 12;

/*
 * Every key is new, which is the worst case. Rising weights raise the smallest
 * count on each row. 1,023 slots leave a table no room beyond what it reserves.
 */
void
test_work_is_linear(uint64_t random)
{
	topk_rule rule = random % 3;
	bool rising = random / 3 % 2;
	uint32_t capacity =
		rule == TOPK_RULE_FREQUENT_ITEMS ? 1024 : 1020 + random / 6 % 4;
	uint64_t work_before = host_work;
	topk_builder builder;

	topk_builder_init(&builder, rule, capacity, 0);
	for (uint64_t row = 1; row <= ROWS; row++)
		SUCCEEDS(topk_builder_add(&builder, (topk_bytes){(uint8_t *) &row, 8},
								  rising ? row : 1));
	topk_builder_free(&builder);
	REQUIRE(host_work > work_before);
	REQUIRE(host_work - work_before < (uint64_t) MOST_STEPS_A_ROW * ROWS);
}

/* The 100 slots take nine tenths of the limit on size, which is 1 MB here. */
void
test_work_near_the_size_limit(uint64_t random)
{
	static uint8_t key[9400];
	uint64_t work_before = host_work;
	topk_builder builder;

	topk_builder_init(&builder, TOPK_RULE_FILTERED, 100, 0);
	for (uint64_t row = 1; row <= 2000; row++)
	{
		topk_store_64(key, random_next(&random));
		SUCCEEDS(
			topk_builder_add(&builder, (topk_bytes){key, sizeof(key)}, row));
	}
	topk_builder_free(&builder);
	REQUIRE(host_work - work_before < (uint64_t) 8 * 2000);
}
