/*
 * Noticing that a function gets the same sketch again and again, so that it can
 * index that sketch once instead of fetching and scanning it on each call.
 */
#ifndef TOPK_PG_REPEATS_H
#define TOPK_PG_REPEATS_H

#include "sketch/index.h"

/* The start and the end of a datum: its length, frame header and checksum. */
typedef struct topk_outline
{
	uint8 start[VARHDRSZ + TOPK_HEADER_BYTES];
	uint8 end[TOPK_CRC_BYTES];
} topk_outline;

/* It starts as zeros. */
typedef struct topk_repeats
{
	topk_outline last;
	int calls; /* in a row that had this outline */

	/* The rest is set while there is an index, and lies in this context. */
	MemoryContext context;
	const void *address;
	const void *copy;
	topk_bytes kind;
	topk_index index;
} topk_repeats;

/*
 * Returns an index of the sketch and sets *kind, or returns NULL if that has
 * not paid yet. The index lies under `parent`, and lasts until the next call.
 */
extern const topk_index *topk_index_if_repeated(topk_repeats *repeats,
												Datum sketch,
												MemoryContext parent,
												topk_bytes *kind);

#endif
