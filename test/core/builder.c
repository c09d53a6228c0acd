/* The builder's phases and limits. These tests lower the size limit to 1 MB. */
#include "core/tests.h"

constexpr int PRINTED_BYTES = 100'000;

static topk_bytes
frame_of_one_key(topk_facts facts, uint32_t key)
{
	topk_builder builder;

	builder_init_like(&builder, &facts);
	SUCCEEDS(topk_builder_add(&builder, universe_key(key), key));
	return frame_of_builder(&builder);
}

static void
merge_key(topk_builder *builder, uint32_t key)
{
	static uint8_t kept[1000];
	topk_bytes frame = frame_of_one_key(topk_builder_facts(builder), key);

	/* A copy, so that nothing leaks when the merge is refused. */
	memcpy(kept, frame.data, frame.length);
	frame_free(frame);

	topk_view view = frame_view((topk_bytes){kept, frame.length});

	SUCCEEDS(topk_builder_merge(builder, &view));
}

static void
merge_a_frame(void *builder)
{
	merge_key(builder, 1);
}

static void
add_a_row(void *builder)
{
	SUCCEEDS(topk_builder_add(builder, universe_key(1), 1));
}

void
test_phases_are_asserted(uint64_t random)
{
	topk_facts facts = {.algorithm = random % 2, .capacity = 4};
	topk_builder builder;

	builder_init_like(&builder, &facts);
	REQUIRE(!host_catches_failure(merge_a_frame, &builder));
	REQUIRE(!host_catches_failure(add_a_row, &builder));
	REQUIRE(host_catches_failure(merge_a_frame, &builder));
	topk_builder_free(&builder);

	builder_init_like(&builder, &facts);
	for (uint32_t key = 1; key <= 5; key++)
		merge_key(&builder, key);
	REQUIRE(host_catches_failure(add_a_row, &builder));
	topk_builder_free(&builder);
}

/* From 2 to 5 of the largest weight: the sums of 3 and 5 wrap to less. */
void
test_overflow_is_refused(uint64_t random)
{
	topk_bytes key = universe_key(1);
	topk_row rows[5];
	topk_builder builder;

	for (uint64_t i = 0; i <= random; i++)
		rows[i] = (topk_row){key.data, key.length, 0, TOPK_MAX_TOTAL};
	topk_builder_init(&builder, TOPK_RULE_FREQUENT_ITEMS, TOPK_MIN_CAPACITY, 0);
	REQUIRE(
		topk_builder_add_many(&builder, rows, random + 1, TOPK_NO_BYTES).code ==
		TOPK_TOTAL_OVERFLOW);
	SUCCEEDS(topk_builder_add(&builder, key, TOPK_MAX_TOTAL));
	REQUIRE(topk_builder_add(&builder, key, 1).code == TOPK_TOTAL_OVERFLOW);
	topk_builder_free(&builder);
}

/* The refusal comes within a batch or two of the first key too many. */
void
test_growth_of_keys_is_foreseen(uint64_t random)
{
	topk_rule rule = random % 2;
	uint64_t fitting =
		(TOPK_MAX_FRAME_BYTES - TOPK_EMPTY_FRAME_BYTES) /
		(topk_entry_bytes(topk_rule_algorithm(rule), 4) + 8 + 20);
	uint64_t key = 0;
	topk_builder builder;

	topk_builder_init(&builder, rule, TOPK_MAX_CAPACITY, 20);
	while (!topk_failed(
		topk_builder_add(&builder, (topk_bytes){(uint8_t *) &key, 8}, 1)))
		key++;
	REQUIRE(key >= fitting && key <= fitting + 2 * TOPK_BATCH_ROWS);
	topk_builder_free(&builder);
}

static topk_bytes
print_at_great_length(const void *context, topk_bytes key)
{
	return (topk_bytes){context, PRINTED_BYTES + universe_index(key)};
}

static topk_bytes
print_last_byte(const void *, topk_bytes key)
{
	return (topk_bytes){key.data + key.length - 1, 1};
}

void
test_repeated_key_is_never_written(uint64_t random)
{
	topk_key_map printer = {print_last_byte, nullptr};
	topk_builder builder;
	topk_bytes frame;

	topk_builder_init(&builder, random % 3, 8, 0);
	SUCCEEDS(topk_builder_add(&builder, universe_key(1), 1));
	SUCCEEDS(topk_builder_add(&builder, universe_key(257), 2));
	REQUIRE(
		topk_builder_finish(&builder, &printer, TOPK_NO_BYTES, &frame).code ==
		TOPK_REPEATED_KEY);
	REQUIRE(topk_builder_finish_partial(&builder, &printer, TOPK_NO_BYTES,
										TOPK_NO_BYTES, &frame)
				.code == TOPK_REPEATED_KEY);
	topk_builder_free(&builder);
}

/* Twenty printed keys pass the limit, but the three that survive do not. */
void
test_oversize_partial_is_cut(uint64_t)
{
	static const uint8_t zeros[PRINTED_BYTES + UNIVERSE];
	topk_key_map printer = {print_at_great_length, zeros};
	topk_builder builder;
	topk_bytes partial;

	topk_builder_init(&builder, TOPK_RULE_FREQUENT_ITEMS, 4, 0);
	for (uint32_t key = 1; key <= 20; key++)
		merge_key(&builder, key);

	SUCCEEDS(topk_builder_finish_partial(&builder, nullptr, TOPK_NO_BYTES,
										 TOPK_NO_BYTES, &partial));
	REQUIRE(frame_view(partial).header.size == 20);
	frame_free(partial);

	SUCCEEDS(topk_builder_finish_partial(&builder, &printer, TOPK_NO_BYTES,
										 TOPK_NO_BYTES, &partial));
	REQUIRE(frame_view(partial).header.size == 3);
	frame_free(partial);
	topk_builder_free(&builder);
}

/* A copy that is made through an image goes on as the original does. */
void
test_builder_survives_its_image(uint64_t random)
{
	topk_builder builders[2];

	topk_builder_init(&builders[0], random % 3, 64, 0);
	for (uint64_t row = 0; row < 20000; row++)
	{
		uint64_t key = random_below(&random, 1 + random_below(&random, 30000));

		if (row == 12000)
		{
			SUCCEEDS(topk_builder_pause(&builders[0]));

			uint8_t *image =
				topk_host_allocate(topk_builder_save(&builders[0], nullptr));

			topk_builder_save(&builders[0], image);
			topk_builder_restore(&builders[1], image);
			free(image);
		}
		for (int i = 0; i <= (row >= 12000); i++)
			SUCCEEDS(topk_builder_add(
				&builders[i], (topk_bytes){(uint8_t *) &key, sizeof(key)}, 1));
	}

	topk_bytes frames[] = {frame_of_builder(&builders[0]),
						   frame_of_builder(&builders[1])};

	REQUIRE(topk_bytes_equal(frames[0], frames[1]));
	frame_free(frames[0]);
	frame_free(frames[1]);
}
