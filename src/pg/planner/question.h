/* Recognizing a query that asks for its heaviest groups. */
#ifndef TOPK_PLANNER_QUESTION_H
#define TOPK_PLANNER_QUESTION_H

#include "pg/planner/query.h"
#include "pg/scan/top_n.h"

/* A quick test of the query's clauses, before anything is examined. */
extern bool topk_may_ask_for_top_n(const Query *parse);

/* Returns false unless a sketch can prove what the query needs. */
extern bool topk_find_question(const topk_query *query,
							   topk_question *question);

/* The limit plus the offset, or a guess at them. */
extern double topk_expected_rows_wanted(const topk_question *question);

/* The part of the rows that the candidates are likely to have. */
extern double topk_share_of_candidates(const topk_query *query, double wanted);

#endif
