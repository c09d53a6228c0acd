#include "count_min.h"

constexpr int TOP = 10;

typedef struct candidate
{
	uint32_t key;
	uint32_t estimate;
} candidate;

static uint32_t
count_and_estimate(uint32_t cells[COUNT_MIN_ROWS][COUNT_MIN_COLUMNS],
				   topk_bytes key, uint32_t weight)
{
	uint32_t estimate = UINT32_MAX;

	for (int row = 0; row < COUNT_MIN_ROWS; row++)
	{
		uint32_t *cell = &cells[row][topk_siphash((uint64_t[]){row, 0}, key) %
									 COUNT_MIN_COLUMNS];

		*cell += weight;
		estimate = *cell < estimate ? *cell : estimate;
	}
	return estimate;
}

/* An estimate only rises, so a candidate only sinks. */
static void
offer(candidate heap[TOP], candidate offered)
{
	size_t at = TOP - 1;

	while (at > 0 && heap[at].key != offered.key)
		at--;
	if (offered.estimate <= heap[at].estimate)
		return;
	for (size_t child = 2 * at + 1; child < TOP; at = child, child = 2 * at + 1)
	{
		child +=
			child + 1 < TOP && heap[child + 1].estimate < heap[child].estimate;
		if (heap[child].estimate >= offered.estimate)
			break;
		heap[at] = heap[child];
	}
	heap[at] = offered;
}

uint64_t
count_min_overestimate(const workload *stream)
{
	const topk_table *keys = &stream->keys;
	uint32_t cells[COUNT_MIN_ROWS][COUNT_MIN_COLUMNS] = {};
	candidate heap[TOP] = {};
	uint64_t largest = 0;

	for (const workload_row *row = stream->rows;
		 row < stream->rows + stream->length; row++)
		offer(heap,
			  (candidate){row->key, count_and_estimate(
										cells, topk_table_key(keys, row->key),
										row->weight)});
	for (size_t i = 0; i < TOP; i++)
	{
		uint64_t over =
			heap[i].estimate -
			workload_count(stream, topk_table_key(keys, heap[i].key));

		largest = over > largest ? over : largest;
	}
	return largest;
}
