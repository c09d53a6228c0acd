/* Between topk datums and the core's views and drafts. TOAST ends here. */
#ifndef TOPK_PG_VALUE_H
#define TOPK_PG_VALUE_H

#include "pg/errors.h"
#include "pg/keys.h"

/* Each reads as little of the value as it can. */
extern topk_header topk_value_header(Datum value);
extern topk_view topk_value_view(Datum value);
extern topk_draft topk_value_first_entries(Datum value, uint32 entries);

extern topk_draft topk_value_draft(Datum value);

/* A varlena with this much uninitialized data. */
extern bytea *topk_new_varlena(size_t bytes);

/* The frame of a draft, as a varlena that has some bytes free ahead of it. */
extern bytea *topk_write_draft(const topk_draft *draft, size_t prefix_bytes);

/* The draft must be settled. */
static inline Datum
topk_value_of(const topk_draft *draft)
{
	return PointerGetDatum(topk_write_draft(draft, 0));
}

/* Checks a frame from outside. Returns false only as a soft error. */
extern bool topk_admit(topk_bytes frame, Node *soft_errors);

#endif
