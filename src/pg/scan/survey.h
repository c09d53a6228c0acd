/* What the first pass of an exact top n learns of the groups. */
#ifndef TOPK_SCAN_SURVEY_H
#define TOPK_SCAN_SURVEY_H

#include "pg/scan/counted_keys.h"
#include "pg/scan/top_n.h"

/* All that the sketch cannot say. */
typedef struct topk_findings
{
	bool is_void; /* a weight was negative, or the total too large */
	bool has_weightless_rows; /* so there may be groups that the sketch never
								 saw */
	bool has_null_key;
	uint64 null_key_weight;

	/* Keys too long for the sketch, and keys whose sum may be NULL and first.
	 */
	bool has_unknowns;
	topk_key_set unknowns;
} topk_findings;

typedef struct topk_survey
{
	topk_builder builder; /* its keys stay in their counted form */
	topk_findings findings;
} topk_survey;

/* It either counts rows or merges others. */
extern topk_survey *topk_survey_create(uint32 slots);

/* The rows have the columns of the key, and then the value. */
extern void topk_survey_rows(topk_survey *survey, const topk_question *question,
							 topk_key_maker *keys, const topk_rows *rows);

/* A survey goes from one process to another as a bytea. */
extern Datum topk_survey_write(topk_survey *survey);
extern void topk_survey_merge(topk_survey *survey, Datum other);

#endif
