/* The three promises, through random chains of operations. */
#include "core/lists.h"
#include "core/tests.h"
#include "sketch/changes.h"

constexpr int STEPS = 25;
constexpr int MOST_PARTS = 12;

typedef struct counted
{
	topk_bytes value;
	uint64_t exact[UNIVERSE];
	uint64_t anonymous; /* the weight of forgotten rows */
} counted;

static void
check_changes(const counted *before, const counted *after)
{
	topk_change changes[UNIVERSE];
	size_t count = UNIVERSE;
	int64_t previous = INT64_MAX;

	REQUIRE(!topk_failed(topk_compare(
		frame_view(before->value), frame_view(after->value), changes, &count)));
	REQUIRE(count >= frame_view(after->value).remaining);
	for (topk_change *change = changes; change < changes + count; change++)
	{
		uint32_t key = universe_index(change->key);
		int64_t moved =
			(int64_t) after->exact[key] - (int64_t) before->exact[key];
		int64_t certain =
			change->min > -change->max ? change->min : -change->max;

		REQUIRE(change->min <= moved && moved <= change->max);
		REQUIRE(certain <= previous);
		previous = certain;
	}
}

/* Counts a new stream into its own frame, and into a sketch's exact counts. */
static topk_bytes
draw_part(counted *sketch, topk_facts facts, uint64_t *random)
{
	stream rows;

	stream_draw(&rows, random);
	rows.length /= 4;
	for (size_t i = 0; i < rows.length; i++)
		sketch->exact[rows.rows[i].key] += rows.rows[i].weight;
	return stream_frame(&rows, facts, THROUGH_ADD);
}

static topk_bytes
union_with_parts(counted *sketch, size_t count, uint64_t *random)
{
	topk_bytes parts[1 + MOST_PARTS] = {sketch->value};

	for (size_t i = 1; i <= count; i++)
		parts[i] = draw_part(sketch, frame_view(parts[0]).header.facts, random);

	topk_bytes value;

	SUCCEEDS(count == 1 ? topk_sketch_union(VIEW_OF(parts[1]),
											VIEW_OF(parts[0]), &value)
						: frames_union(parts, 1 + count, &value));
	for (size_t i = 1; i <= count; i++)
		frame_free(parts[i]);
	return value;
}

static topk_bytes
resize(const counted *sketch, uint64_t *random)
{
	topk_facts facts = frame_view(sketch->value).header.facts;
	topk_algorithm algorithm =
		random_below(random, 4) ? facts.algorithm : TOPK_SPACE_SAVING;
	uint32_t capacity = draw_facts(algorithm, random).capacity;
	topk_bytes value;

	if (!topk_failed(topk_sketch_resize(VIEW_OF(sketch->value), algorithm,
										capacity, &value)))
		return value;
	REQUIRE(facts.error > 0 &&
			topk_divisor(
				&(topk_facts){.algorithm = algorithm, .capacity = capacity}) >
				topk_divisor(&facts));
	SUCCEEDS(topk_sketch_resize(VIEW_OF(sketch->value), facts.algorithm,
								facts.capacity, &value));
	return value;
}

/* A sketch of one slot may be refused, and then it comes back as it was. */
static topk_bytes
through_datasketches(topk_bytes value)
{
	topk_bytes image;

	if (topk_sketch_to_datasketches(VIEW_OF(value), nullptr, &image).code ==
		TOPK_TOO_COARSE)
	{
		REQUIRE(frame_view(value).header.facts.capacity == 1);
		SUCCEEDS(frames_union(&value, 1, &value));
		return value;
	}
	SUCCEEDS(topk_sketch_from_datasketches(image, nullptr, &value));
	frame_free(image);
	return value;
}

/* Mostly the heaviest key held, and otherwise the given one. */
static uint32_t
first_key(topk_bytes value, uint32_t otherwise)
{
	topk_view view = frame_view(value);
	topk_entry entry;

	return otherwise % 4 && topk_view_next(&view, &entry)
			   ? universe_index(entry.key)
			   : otherwise;
}

static topk_bytes
scale(counted *sketch, uint64_t factor)
{
	topk_bytes value;

	for (uint32_t key = 0; key < UNIVERSE; key++)
		sketch->exact[key] *= factor;
	sketch->anonymous *= factor;
	SUCCEEDS(topk_sketch_scale(VIEW_OF(sketch->value), factor, &value));
	return value;
}

static topk_bytes
random_step(counted *sketch, uint64_t *random)
{
	uint32_t key = random_below(random, UNIVERSE);
	uint64_t weight =
		1 + (random_next(random) >> (24 + random_below(random, 40)));
	topk_bytes value;

	switch (random_below(random, 7))
	{
		case 0:
			sketch->exact[key] += weight;
			SUCCEEDS(topk_sketch_add(VIEW_OF(sketch->value), universe_key(key),
									 TOPK_NO_BYTES, weight, &value));
			return value;
		case 1:
			return union_with_parts(sketch, 1, random);
		case 2:
			return union_with_parts(sketch, random_below(random, MOST_PARTS),
									random);
		case 3:
			return resize(sketch, random);
		case 4:
			/* Keys that are held are the ones worth forgetting. */
			key = first_key(sketch->value, key);
			sketch->anonymous += sketch->exact[key];
			sketch->exact[key] = 0;
			SUCCEEDS(topk_sketch_forget(VIEW_OF(sketch->value),
										(topk_bytes[]){universe_key(key)}, 1,
										&value));
			return value;
		case 5:
			return scale(sketch, random_below(random, 3));
		default:
			return through_datasketches(sketch->value);
	}
}

static void
run_chain(topk_algorithm algorithm, uint64_t random)
{
	counted sketch = {};

	sketch.value = draw_part(&sketch, draw_facts(algorithm, &random), &random);
	for (int step = 0; step < STEPS; step++)
	{
		counted before = sketch;

		sketch.value = random_step(&sketch, &random);

		truth exact = {sketch.exact, UNIVERSE, universe_index};

		check_promises(sketch.value, exact, sketch.anonymous);
		check_list(sketch.value, exact, 1 + random_below(&random, 12));
		check_changes(&before, &sketch);
		check_changes(&sketch, &before);
		frame_free(before.value);
	}
	frame_free(sketch.value);
}

void
test_frequent_items_chains(uint64_t random)
{
	run_chain(TOPK_FREQUENT_ITEMS, random);
}

void
test_space_saving_chains(uint64_t random)
{
	run_chain(TOPK_SPACE_SAVING, random);
}
