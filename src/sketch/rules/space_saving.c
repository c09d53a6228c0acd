/* Filling the queue of victims, as a list or as a heap. */
#include "sketch/rules/space_saving.h"

/* Queues the counters that are not retired and count at most highest. */
static void
collect(topk_victims *victims, const topk_table *table, uint64_t highest)
{
	uint32_t end = 0;
	topk_victim *queue = victims->queue;

	for (uint32_t position = 1, used = table->used; position <= used;
		 position++)
	{
		uint64_t count = table->counters[position].count;

		/* Taking 1 from a retired count wraps it around, which excludes it. */
		queue[end] = (topk_victim){count, position};
		end += count - 1 < highest;
	}
	topk_host_note_work(table->used);
	victims->next = 0;
	victims->end = end;
}

static uint64_t
smallest_count(const topk_table *table)
{
	uint64_t smallest = UINT64_MAX;

	for (uint32_t position = 1; position <= table->used; position++)
	{
		uint64_t count = table->counters[position].count - 1;

		smallest = count < smallest ? count : smallest;
	}
	return smallest + 1;
}

TOPK_INLINE bool
goes_before(topk_victim a, topk_victim b)
{
	return a.count < b.count + (a.position < b.position);
}

static void
sift_down(topk_victims *victims, uint32_t at, topk_victim sinking)
{
	topk_victim *heap = victims->queue;
	uint32_t end = victims->end;

	for (uint32_t child = 2 * at + 1; child < end; child = 2 * at + 1)
	{
		child += child + 1 < end && goes_before(heap[child + 1], heap[child]);
		if (goes_before(sinking, heap[child]))
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = sinking;
}

static void
build_heap(topk_victims *victims, const topk_table *table)
{
	collect(victims, table, UINT64_MAX);
	for (uint32_t at = victims->end / 2; at-- > 0;)
	{
		sift_down(victims, at, victims->queue[at]);
		topk_pace(at);
	}
	victims->is_heap = true;
}

static uint32_t
take_from_heap(topk_victims *victims, const topk_table *table)
{
	for (size_t step = 0;; step++)
	{
		topk_victim top = victims->queue[0];
		uint64_t count = table->counters[top.position].count;

		if (count == top.count)
		{
			/* This slot passes to the new key, with a stale snapshot. */
			victims->queue[0].position = table->used + 1;
			return top.position;
		}
		sift_down(victims, 0, (topk_victim){count, top.position});
		topk_pace(step);
	}
}

/* The first eviction comes when all slots are taken, and they stay so. */
static topk_victims *
create_queue(topk_tally *tally)
{
	topk_victims *victims = topk_host_allocate_beside(
		tally->table.counters, topk_victims_bytes(tally->capacity));

	*victims = (topk_victims){};
	topk_table_need_baselines(&tally->table, tally->floor);
	return victims;
}

uint32_t
topk_search_victim(topk_tally *tally)
{
	if (!tally->rule_state)
		tally->rule_state = create_queue(tally);

	const topk_table *table = &tally->table;
	topk_victims *victims = tally->rule_state;

	if (!tally->weighted)
	{
		collect(victims, table, smallest_count(table));
		return victims->queue[victims->next++].position;
	}
	if (!victims->is_heap || table->retired == 0)
		build_heap(victims, table);
	return take_from_heap(victims, table);
}
