#include "pruned.h"

constexpr int GROWTH = 3;

typedef struct pruned
{
	workload_row *held; /* each key, with the weight seen */
	uint32_t *places;	/* for each key of the stream, its place in held + 1 */
	uint32_t size;
	uint32_t room;
} pruned;

static pruned
create(const workload *stream, uint32_t counters)
{
	size_t bytes = (workload_keys(stream) + 1) * sizeof(uint32_t);

	return (pruned){
		.held = topk_host_allocate(GROWTH * counters * sizeof(workload_row)),
		.places = memset(topk_host_allocate(bytes), 0, bytes),
		.room = GROWTH * counters};
}

/* Ties go by a scramble of the key, as they would in a hash table. */
static int
compare_heavier(const void *left, const void *right)
{
	const workload_row *a = left;
	const workload_row *b = right;

	if (a->weight != b->weight)
		return a->weight < b->weight ? 1 : -1;
	return random_next(&(uint64_t){a->key}) < random_next(&(uint64_t){b->key})
			   ? 1
			   : -1;
}

static void
keep_heaviest(pruned *sketch, uint32_t kept)
{
	qsort(sketch->held, sketch->size, sizeof(workload_row), compare_heavier);
	for (uint32_t i = 0; i < sketch->size; i++)
		sketch->places[sketch->held[i].key] = i < kept ? i + 1 : 0;
	sketch->size = topk_min(sketch->size, kept);
}

static void
add(pruned *sketch, workload_row row)
{
	if (sketch->places[row.key] > 0)
	{
		sketch->held[sketch->places[row.key] - 1].weight += row.weight;
		return;
	}
	sketch->held[sketch->size++] = row;
	sketch->places[row.key] = sketch->size;
	if (sketch->size == sketch->room)
		keep_heaviest(sketch, sketch->room / 2);
}

unsigned
pruned_found(const workload *stream, uint32_t counters, rollup way, uint32_t n)
{
	pruned whole = create(stream, counters);
	pruned part = create(stream, counters);
	unsigned found = 0;

	for (size_t number = 1, at = 0; number <= way.parts; number++)
	{
		for (; at < stream->length * number / way.parts; at++)
			add(&part, stream->rows[at]);
		keep_heaviest(&part, counters);
		for (uint32_t i = 0; i < part.size; i++)
			add(&whole, part.held[i]);
		keep_heaviest(&part, 0);
		if (way.chained)
			keep_heaviest(&whole, counters);
	}
	keep_heaviest(&whole, n);
	for (uint32_t i = 0; i < whole.size; i++)
		found +=
			stream->counts[whole.held[i].key] >= workload_nth_count(stream, n);
	free(whole.held);
	free(whole.places);
	free(part.held);
	free(part.places);
	return found;
}
