/* The range of times that share a result, and a cache of such ranges. */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/scan/buckets.h"
#include "pg/scan/grids.h"

/* Rows that are out of time order still find three weeks of hours here. */
constexpr int CACHED_BUCKETS = 512;
constexpr size_t MOST_VALUE_BYTES = 64 << 10;

struct topk_buckets
{
	topk_bucketing *bucketing;
	ExprContext *context;
	bool has_grid;
	topk_grid grid;
	int64 last_offset;
	MemoryContext values;
	topk_bucket cached[CACHED_BUCKETS];
};

static void
forget_buckets(topk_buckets *buckets)
{
	MemoryContextReset(buckets->values);
	for (int i = 0; i < CACHED_BUCKETS; i++)
		buckets->cached[i] = TOPK_NO_BUCKET;
}

topk_buckets *
topk_plan_buckets(Node *expression, ExprContext *context)
{
	topk_bucketing *bucketing = topk_bucketing_of(expression);

	if (!bucketing)
		return nullptr;

	topk_buckets *buckets = palloc0(sizeof(*buckets));

	buckets->bucketing = bucketing;
	buckets->context = context;
	buckets->grid = TOPK_FINEST_GRID;
	buckets->values = AllocSetContextCreate(
		CurrentMemoryContext, "topk buckets", ALLOCSET_SMALL_SIZES);
	forget_buckets(buckets);
	return buckets;
}

const Var *
topk_bucketed_column(const topk_buckets *buckets)
{
	return buckets->bucketing->column;
}

MemoryContext
topk_begin_buckets(topk_buckets *buckets)
{
	if (buckets->values->mem_allocated > MOST_VALUE_BYTES)
		forget_buckets(buckets);
	return buckets->values;
}

/* Any slot would be right, since a bucket knows its own range. */
static size_t
slot_of(const topk_buckets *buckets, Timestamp time)
{
	uint64 since_first = (uint64) time + buckets->last_offset -
						 topk_cell_start(&buckets->grid, TOPK_FIRST_TIME);

	return since_first / buckets->grid.length % CACHED_BUCKETS;
}

const topk_bucket *
topk_find_bucket(const topk_buckets *buckets, Timestamp time)
{
	const topk_bucket *bucket = &buckets->cached[slot_of(buckets, time)];

	return topk_bucket_holds(bucket, time) ? bucket : nullptr;
}

static pg_time_t
to_seconds(Timestamp time)
{
	return (time - TOPK_FIRST_TIME) / USECS_PER_SEC +
		   timestamptz_to_time_t(TOPK_FIRST_TIME);
}

/* The first change of a zone's offset or name after a time, if there is one. */
static Timestamp
next_transition(const pg_tz *zone, Timestamp time)
{
	pg_time_t seconds = to_seconds(time);
	pg_time_t transition;
	long offset;
	int is_summer;

	if (pg_next_dst_boundary(&seconds, &offset, &is_summer, &transition,
							 &offset, &is_summer, zone) <= 0)
		return DT_NOEND;
	return time_t_to_timestamptz(transition);
}

/* Widens a bucket of one time to its cell, as far as the offset holds. */
static void
widen(topk_buckets *buckets, topk_bucket *bucket)
{
	const topk_grid *grid = &buckets->grid;
	Timestamp time = bucket->first;
	pg_time_t seconds = to_seconds(time);
	int64 offset = grid->zone ? pg_localtime(&seconds, grid->zone)->tm_gmtoff *
									USECS_PER_SEC
							  : 0;
	Timestamp start = topk_cell_start(grid, time + offset) - offset;
	topk_bucket cell = {
		Max(start + grid->margin, TOPK_FIRST_TIME),
		Min(start + grid->length - 1 - grid->margin, TOPK_LAST_TIME),
		bucket->value};

	if (!topk_bucket_holds(&cell, time))
		return;
	while (grid->zone)
	{
		Timestamp transition = next_transition(grid->zone, cell.first);

		if (transition > time)
		{
			cell.last = Min(cell.last, transition - 1);
			break;
		}
		cell.first = transition;
	}
	buckets->last_offset = offset;
	*bucket = cell;
}

const topk_bucket *
topk_add_bucket(topk_buckets *buckets, Timestamp time, NullableDatum value)
{
	topk_bucket bucket = {time, time, value};

	if (time >= TOPK_FIRST_TIME && time <= TOPK_LAST_TIME)
	{
		if (!buckets->has_grid)
			buckets->grid = topk_grid_of(buckets->bucketing, buckets->context);
		buckets->has_grid = true;
		widen(buckets, &bucket);
	}

	topk_bucket *slot = &buckets->cached[slot_of(buckets, time)];

	*slot = bucket;
	return slot;
}
