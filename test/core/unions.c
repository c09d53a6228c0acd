/* Unions of many parts, over enough keys to need the filter. */
#include "core/lists.h"
#include "core/tests.h"
#include "sketch/ranking.h"

constexpr int KEYS = 30000;
constexpr int SLOTS = 200;

static uint64_t exact[KEYS];

static uint32_t
number_of(topk_bytes key)
{
	return topk_load_32(key.data + 4);
}

/* Keys sort by the name that they are given, and end in their number. */
static void
add_key(topk_builder *builder, uint32_t key, uint32_t name, uint64_t weight)
{
	uint8_t bytes[8];

	topk_store_32(bytes, __builtin_bswap32(name));
	topk_store_32(bytes + 4, key);
	SUCCEEDS(
		topk_builder_add(builder, (topk_bytes){bytes, sizeof(bytes)}, weight));
	exact[key] += weight;
}

static uint32_t
draw_key(unsigned skew, uint64_t *random)
{
	return random_below(random, 1 + ((KEYS - 1) >> random_below(random, skew)));
}

static void
replace(topk_bytes *frame, topk_status status, const topk_bytes *result)
{
	SUCCEEDS(status);
	frame_free(*frame);
	*frame = *result;
}

/* A part that is built finer, and is then scaled and resized. */
static topk_bytes
draw_part(unsigned weight_bits, uint64_t *random)
{
	uint64_t factor = 1 + random_below(random, 3);
	unsigned skew = 1 + random_below(random, 14);
	topk_builder builder;
	topk_bytes next;

	topk_builder_init(&builder, 1 + random_below(random, 2),
					  SLOTS << random_below(random, 2), 0);
	for (size_t rows = random_below(random, 3 * SLOTS); rows > 0; rows--)
	{
		uint32_t key = draw_key(skew, random);
		uint64_t weight = 1 + random_below(random, (uint64_t) 1 << weight_bits);

		add_key(&builder, key, key, weight);
		exact[key] += (factor - 1) * weight;
	}

	topk_bytes part = frame_of_builder(&builder);

	replace(&part, topk_sketch_scale(VIEW_OF(part), factor, &next), &next);
	replace(&part,
			topk_sketch_resize(VIEW_OF(part), TOPK_SPACE_SAVING, SLOTS, &next),
			&next);
	return part;
}

/* Returns the weight that has become anonymous. */
static uint64_t
forget_first_key(topk_bytes *frame)
{
	topk_view view = frame_view(*frame);
	topk_entry first;
	topk_bytes next;

	REQUIRE(topk_view_next(&view, &first));

	uint64_t weight = exact[number_of(first.key)];

	exact[number_of(first.key)] = 0;
	replace(frame, topk_sketch_forget(VIEW_OF(*frame), &first.key, 1, &next),
			&next);
	return weight;
}

/* Each round merges the last one's result with many new parts. */
void
test_filtered_union_keeps_the_promises(uint64_t random)
{
	unsigned weight_bits = (unsigned[]){0, 0, 12, 40}[random % 4];
	topk_bytes whole = topk_sketch_unused(TOPK_SPACE_SAVING, SLOTS);
	truth counts = {exact, KEYS, number_of};
	uint64_t anonymous = 0;

	memset(exact, 0, sizeof(exact));
	for (int round = 0; round < 3; round++)
	{
		topk_bytes parts[100] = {whole};

		for (size_t i = 1; i < LENGTH_OF(parts); i++)
			parts[i] = draw_part(weight_bits, &random);
		SUCCEEDS(frames_union(parts, LENGTH_OF(parts), &whole));
		for (size_t i = 0; i < LENGTH_OF(parts); i++)
			frame_free(parts[i]);
		check_promises(whole, counts, anonymous);
		check_list(whole, counts, 1 + random_below(&random, 40));
		anonymous += forget_first_key(&whole);
	}
	frame_free(whole);
}

/* The names rise with the keys' numbers, or fall. Low numbers are heavier. */
static topk_bytes
roll_up(size_t count, size_t rows, unsigned skew, bool names_rise,
		uint64_t random)
{
	topk_bytes *parts = topk_host_allocate(count * sizeof(*parts));
	topk_bytes whole;

	memset(exact, 0, sizeof(exact));
	for (size_t i = 0; i < count; i++)
	{
		topk_builder builder;

		topk_builder_init(&builder, TOPK_RULE_FILTERED, SLOTS, 0);
		for (size_t row = 0; row < rows; row++)
		{
			uint32_t key = draw_key(skew, &random);

			add_key(&builder, key, names_rise ? key : KEYS - key, 1);
		}
		parts[i] = frame_of_builder(&builder);
	}
	SUCCEEDS(frames_union(parts, count, &whole));
	while (count > 0)
		frame_free(parts[--count]);
	free(parts);
	return whole;
}

static uint64_t
error_of(topk_bytes frame)
{
	uint64_t error = frame_view(frame).header.facts.error;

	frame_free(frame);
	return error;
}

void
test_union_of_exact_parts_is_like_one_pass(uint64_t random)
{
	REQUIRE(error_of(roll_up(1000, SLOTS, 1, true, random)) <=
			error_of(roll_up(1, (size_t) 1000 * SLOTS, 1, true, random)) * 2);
}

/* The sum of the true counts of the keys that a frame holds. */
static uint64_t
weight_held(topk_bytes frame)
{
	topk_view view = frame_view(frame);
	topk_entry entry;
	uint64_t sum = 0;

	while (topk_view_next(&view, &entry))
		sum += exact[number_of(entry.key)];
	frame_free(frame);
	return sum;
}

/* Most of each part's keys tie at its cut. */
void
test_names_do_not_matter(uint64_t random)
{
	uint64_t rising =
		weight_held(roll_up(200, (size_t) 2 * SLOTS, 6, true, random));
	uint64_t falling =
		weight_held(roll_up(200, (size_t) 2 * SLOTS, 6, false, random));

	REQUIRE(topk_max(rising, falling) * 100 <= topk_min(rising, falling) * 105);
}

/*
 * One key is seen twice in every part, while each part has a burst of others.
 */
void
test_chain_keeps_a_steady_key(uint64_t random)
{
	topk_bytes whole = topk_sketch_unused(TOPK_SPACE_SAVING, 10);
	topk_draft draft;
	topk_bytes next;

	for (uint32_t part = 0; part < 100; part++)
	{
		topk_builder builder;

		topk_builder_init(&builder, TOPK_RULE_FILTERED, 10, 0);
		add_key(&builder, 0, 0, part == 0 ? 30 : 2);
		for (uint32_t key = 9 * part + 1; key <= 9 * part + 9; key++)
			add_key(&builder, key, key, 10 + random_below(&random, 10));

		topk_bytes frame = frame_of_builder(&builder);

		replace(&whole,
				topk_sketch_union(VIEW_OF(whole), VIEW_OF(frame), &next),
				&next);
		frame_free(frame);
	}
	SUCCEEDS(topk_draft_from_view(&draft, frame_view(whole)));

	topk_ranking top = topk_rank(draft, 1);

	REQUIRE(number_of(top.listed[0].key) == 0 && top.listed[0].lower == 228);
	topk_ranking_free(&top);
	frame_free(whole);
}
