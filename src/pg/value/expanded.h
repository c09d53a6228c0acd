/*
 * A sketch that has just been made is an "expanded object": it stays a frame in
 * memory, and PostgreSQL has it packed only if it goes into a tuple.
 */
#ifndef TOPK_PG_EXPANDED_H
#define TOPK_PG_EXPANDED_H

#include "utils/expandeddatum.h"

#include "pg/varlena.h"

typedef struct topk_expanded
{
	ExpandedObjectHeader header;
	uint64 serial; /* no other in this process has it */
	topk_bytes frame;
	topk_bytes packed; /* its data is nullptr until it is needed */
} topk_expanded;

/* Copies the frame. The object lives under the current memory context. */
extern Datum topk_expand(topk_bytes frame);

/* Returns nullptr if the datum is of any other form. */
static inline const topk_expanded *
topk_expanded_of(Datum value)
{
	return VARATT_IS_EXTERNAL_EXPANDED(DatumGetPointer(value))
			   ? (topk_expanded *) DatumGetEOHP(value)
			   : nullptr;
}

#endif
