/*
 * Noticing that a function gets the same sketches again and again, so that it
 * can index each once instead of fetching and scanning it on every call.
 */
#ifndef TOPK_PG_REPEATS_H
#define TOPK_PG_REPEATS_H

#include "utils/hsearch.h"

#include "pg/value/search.h"

/* It starts as zeros. */
typedef struct topk_repeats
{
	MemoryContext context; /* holds all that follows */
	HTAB *seen;
	struct topk_sighting *last;
	size_t largest_index; /* in bytes */
} topk_repeats;

/*
 * Returns the sketch with an index, or nullptr if that has not paid yet. It
 * lies under `parent`, and lasts until the next call. `is_constant` promises
 * that every call gives the same sketch.
 */
extern topk_search *topk_search_if_repeated(topk_repeats *repeats, Datum sketch,
											bool is_constant,
											MemoryContext parent);

#endif
