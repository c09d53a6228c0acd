/* A stream of weighted keys, with the exact answers about it. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "core/frames.h"

typedef struct workload_row
{
	uint32_t key; /* its position in the table */
	uint64_t weight;
} workload_row;

typedef struct workload
{
	topk_table keys;
	uint64_t *counts;	  /* each key's true count, by its position */
	uint64_t *descending; /* the same counts, sorted */
	uint64_t total;
	workload_row *rows;
	size_t length;
	size_t room;
} workload;

/* A stream to draw. Its keys take 16 bytes. */
typedef struct recipe
{
	const char *name;
	double exponent; /* of the Zipf law */
	uint32_t keys;
	uint32_t draws;
	unsigned epochs; /* in each, the ranks go to other keys; they get shorter */
	unsigned bursts; /* other keys that come first, in a run of 8 rows each */
	unsigned
		stories; /* other keys that rise and fade, and get half of the draws */
} recipe;

extern void workload_draw(workload *stream, const recipe *law);

/* Lines of a key and, after a tab, an optional weight. Exits on a bad one. */
extern void workload_read(workload *stream, const char *path);
extern void workload_free(workload *stream);

static inline uint32_t
workload_keys(const workload *stream)
{
	return topk_table_size(&stream->keys);
}

extern uint64_t workload_count(const workload *stream, topk_bytes key);

/* The n-th largest count, or the smallest if there are fewer keys. */
extern uint64_t workload_nth_count(const workload *stream, uint32_t n);

/* How a stream is cut into consecutive parts, and how those are merged. */
typedef struct rollup
{
	size_t parts;
	bool chained; /* by one union of two after another, as upserts do */
} rollup;

#define ONE_PASS ((rollup) {1, false})

#endif
