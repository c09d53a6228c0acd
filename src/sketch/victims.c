/* Filling the queue of victims, as a list or as a heap. */
#include "victims.h"

topk_victims *
topk_victims_create(void)
{
	topk_victims *victims = topk_host_allocate(sizeof(*victims));

	/* Allocated now so that it takes the sketch's lifetime. */
	*victims = (topk_victims){.queue = topk_host_allocate(sizeof(topk_victim))};
	return victims;
}

void
topk_victims_free(topk_victims *victims)
{
	topk_host_free(victims->queue);
	topk_host_free(victims);
}

/* Queues the counters that are not retired and count at most highest. */
static void
collect(topk_victims *victims, const topk_table *table, uint64_t highest)
{
	uint32_t room = topk_table_size(table) + 1;
	uint32_t end = 0;

	if (victims->room < room)
	{
		victims->queue =
			topk_host_resize(victims->queue, room * sizeof(topk_victim));
		victims->room = room;
	}

	topk_victim *queue = victims->queue;

	for (uint32_t position = 1, used = table->used; position <= used;
		 position++)
	{
		uint64_t count = table->counters[position].count;

		/* Less 1, a retired count wraps to the top. No branch to mispredict. */
		queue[end] = (topk_victim){count, position};
		end += count - 1 < highest;
	}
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
			/* The newcomer's counter takes its place, stale from the start. */
			victims->queue[0].position = table->used + 1;
			return top.position;
		}
		sift_down(victims, 0, (topk_victim){count, top.position});
		topk_pace(step);
	}
}

uint32_t
topk_victims_search(topk_victims *victims, const topk_table *table,
					bool weighted)
{
	if (!weighted)
	{
		collect(victims, table, smallest_count(table));
		return victims->queue[victims->next++].position;
	}
	if (!victims->is_heap || table->retired == 0)
		build_heap(victims, table);
	return take_from_heap(victims, table);
}
