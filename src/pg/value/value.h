/* Between topk datums and the core's views and drafts. TOAST ends here. */
#ifndef TOPK_PG_VALUE_H
#define TOPK_PG_VALUE_H

#include "pg/errors.h"
#include "pg/varlena.h"
#include "sketch/ranking.h"

/* Each reads as little of the value as it can. */
extern topk_header topk_value_header(Datum value);
extern topk_bytes topk_value_kind(Datum value, const topk_header *header);
extern topk_view topk_value_view(Datum value);
extern topk_draft topk_value_first_entries(Datum value, uint32 entries);
extern topk_ranking topk_value_ranking(Datum value, uint32 n);

/* For making another sketch or an export: it verifies the checksum. */
extern topk_view topk_value_checked_view(Datum value);

/* Checks a frame from outside. Returns false only as a soft error. */
extern bool topk_admit(topk_bytes frame, Node *soft_errors);

#endif
