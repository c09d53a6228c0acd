/*
 * The one door between topk datums and the core's frames, views and drafts.
 *
 * A datum can be packed, or a bare frame from before 1.2.0, or an expanded
 * object, and the first two can be toasted. No caller needs to know which.
 */
#ifndef TOPK_PG_VALUE_H
#define TOPK_PG_VALUE_H

#include "pg/errors.h"
#include "pg/varlena.h"
#include "sketch/ranking.h"

/* Each reads as little of the value as it can. */
extern topk_header topk_value_header(Datum value);
extern topk_bytes topk_value_kind(Datum value);
extern topk_draft topk_value_first_entries(Datum value, uint32 entries);
extern topk_ranking topk_value_ranking(Datum value, uint32 n);

/* Reads all of it, and checks it for damage. */
extern topk_view topk_value_view(Datum value);

/* The sealed frame, which is all that a user ever sees of a value. */
extern topk_bytes topk_value_bytes(Datum value);

/* Compares two of those, as bytea does. */
extern int topk_value_order(Datum left, Datum right);

/*
 * Makes the result of a function that returns topk. It takes over the frame,
 * which must be valid, and from topk_host_allocate_result().
 */
extern Datum topk_make_value(topk_bytes frame, Oid function);

/* Checks a frame from outside. Returns false only as a soft error. */
extern bool topk_admit(topk_bytes frame, Node *soft_errors);

#endif
