/* Finding a key in a sketch, whose keys can be of another kind. */
#ifndef TOPK_PG_SEARCH_H
#define TOPK_PG_SEARCH_H

#include "pg/keys/reader.h"
#include "sketch/index.h"

/* A key in its printed form. */
typedef struct topk_key
{
	topk_bytes printed;
	topk_bytes kind;
} topk_key;

/* A sketch to search. Only the view has to be set. */
typedef struct topk_search
{
	topk_view view;
	const topk_index *index;

	/* A kind that is known to spell all of the sketch's keys as it does. */
	char agreeing_kind[NAMEDATALEN];
} topk_search;

/* A caller keeps this from call to call. Only the parent has to be set. */
typedef struct topk_last_reader
{
	MemoryContext parent;
	MemoryContext context;
	topk_bytes from;
	topk_bytes to;
	topk_reader *reader;
} topk_last_reader;

/*
 * Returns a key's bounds, and changes it to the key that the sketch would hold.
 * Raises an error if the sketch can have no key of that type.
 */
extern topk_range topk_find_key(topk_key *key, topk_search *sketch,
								topk_last_reader *last);

/* The key to add to a sketch. It may be of any type, as in a union. */
extern topk_key topk_key_to_add(topk_key key, topk_search *sketch,
								topk_last_reader *last);

#endif
