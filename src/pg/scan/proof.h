/*
 * Which groups can be among the first m, by a survey.
 *
 * Let L be the m-th largest lower bound. Then m groups have a measure of at
 * least L, so no group below L can be among the first m or tie with them. A key
 * that the sketch does not hold has a measure of at most the error. So if L is
 * above the error, the candidates are the held keys whose upper bound reaches
 * L, and the keys that the sketch knows nothing of.
 */
#ifndef TOPK_SCAN_PROOF_H
#define TOPK_SCAN_PROOF_H

#include "pg/scan/survey.h"

typedef struct topk_proof
{
	bool holds;
	topk_draft held; /* the candidates that the sketch holds */

	/* Whether those and the NULL key are all, and their measures are known. */
	bool is_exact;
} topk_proof;

/* If the proof holds, this also fills the set with every candidate but NULL. */
extern topk_proof topk_prove(const topk_survey *survey, uint32 wanted,
							 topk_key_set *candidates);

#endif
