#include "reference.h"

#include <inttypes.h>
#include <math.h>

#include "count_min.h"
#include "score.h"

/* A smallest count of 0 stands for none given. */
static const struct reference
{
	double exponent;
	uint32_t slots;
	unsigned smallest_count;
	unsigned found;
	unsigned overestimate;
} references[] = {
	{1.1, 10, 96162, 1, 96160}, {1.1, 20, 44587, 4, 44580},
	{1.1, 50, 15695, 7, 15634}, {1.1, 100, 7026, 10, 4},
	{1.1, 200, 3120, 10, 0},	{0.8, 200, 0, 8, 4378},
	{0.8, 500, 0, 10, 0},
};

static void
draw(workload *stream, double exponent)
{
	workload_draw(stream, &(recipe){"", exponent, 100000, 1000000, 1, 0, 0});
}

typedef struct figures
{
	unsigned found; /* of the true top 10 */
	uint64_t largest_overestimate;
	uint64_t smallest_count;
	size_t bytes;
} figures;

/* The reference ranks by count, which is the order of a frame. */
static figures
space_saving(const workload *stream, uint32_t slots)
{
	topk_bytes frame = sketch_of(stream, TOPK_RULE_SPACE_SAVING, slots,
								 ONE_PASS, &(bool){false});
	topk_view view = frame_view(frame);
	figures result = {.bytes = frame_packed_bytes(frame)};
	topk_entry entry;

	for (int row = 0; topk_view_next(&view, &entry); row++)
	{
		uint64_t exact = workload_count(stream, entry.key);

		result.smallest_count = topk_range_of(&view.header.facts, &entry).upper;
		if (row >= 10)
			continue;
		result.found += exact >= workload_nth_count(stream, 10);
		result.largest_overestimate = topk_max(result.largest_overestimate,
											   result.smallest_count - exact);
	}
	frame_free(frame);
	return result;
}

static bool
reproduce(const struct reference *given)
{
	double expected = given->smallest_count;
	workload stream;

	draw(&stream, given->exponent);

	figures top = space_saving(&stream, given->slots);
	uint64_t smallest = top.smallest_count;

	printf("%8.1f %6u %10" PRIu64 " / %6.0u %5u / %2u %13" PRIu64 " / %5u\n",
		   given->exponent, given->slots, smallest, given->smallest_count,
		   top.found, given->found, top.largest_overestimate,
		   given->overestimate);
	workload_free(&stream);
	return expected == 0 ||
		   fabs((double) smallest - expected) <= expected / 100;
}

static void
compare_with_count_min(void)
{
	workload stream;

	draw(&stream, 1.1);

	figures top = space_saving(&stream, 200);

	printf(
		"\nAt Zipf 1.1: bytes, and the largest overestimate in the top 10\n\n"
		"Count-Min, counters alone     %6zu %4" PRIu64
		"   (reference: 54380, 71)\n"
		"Space-Saving, 200 slots, stored %4zu %4" PRIu64
		"   (reference: 4800, 0)\n",
		COUNT_MIN_BYTES, count_min_overestimate(&stream), top.bytes,
		top.largest_overestimate);
	workload_free(&stream);
}

bool
reproduce_reference(void)
{
	bool close = true;

	puts(
		"\nSpace-Saving: ours / reference\n\n"
		"exponent  slots      smallest count  of top 10  largest overestimate");
	for (size_t i = 0; i < LENGTH_OF(references); i++)
		close &= reproduce(&references[i]);
	compare_with_count_min();
	if (!close)
		fputs("a smallest count is more than 1% from the reference\n", stderr);
	return close;
}
