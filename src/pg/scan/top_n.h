/*
 * The exact top n: answering GROUP BY ... ORDER BY count(*) DESC LIMIT n
 * through a sketch.
 *
 *		Custom Scan (TopkTopN)
 *		  -> Custom Scan (TopkSurvey)				the first pass
 *		  -> Aggregate								the second pass
 *			-> Custom Scan (TopkCandidates)
 *		  -> the ordinary plan
 *
 * The survey sketches the groups, and proof.c tells from it which of them can
 * be among the first n. If it knows their measures exactly and the query needs
 * no more, TopkTopN returns them. Otherwise the second pass aggregates the rows
 * of those groups alone. If nothing is proved, the ordinary plan runs.
 *
 * So TopkTopN returns whole groups, among them all that the query can return.
 * PostgreSQL's own Sort and Limit stand above it. Each pass can have a Gather.
 */
#ifndef TOPK_SCAN_TOP_N_H
#define TOPK_SCAN_TOP_N_H

#include "nodes/extensible.h"

#include "pg/scan/key_set.h"

/* In the list of outputs, in place of the number of a key. */
constexpr int TOPK_OUTPUT_MEASURE = -1;

/* What the three nodes are told. Only TopkTopN reads the outputs. */
typedef struct topk_question
{
	Expr *key;	 /* a row, if there are several */
	Expr *value; /* what is summed, or else counted unless it is NULL */
	Expr *limit;
	Expr *offset;
	bool is_sum;
	bool nulls_first;
	List *outputs; /* what each column is; NIL if the survey cannot give all */
} topk_question;

extern const CustomScanMethods topk_top_n_methods;
extern const CustomScanMethods topk_survey_methods;
extern const CustomScanMethods topk_candidates_methods;

/*
 * A node that has all the expressions runs again when a parameter of any of
 * them changes. The nodes above the candidates would otherwise keep old rows.
 */
static inline void
topk_put_question(CustomScan *node, const topk_question *question)
{
	node->custom_exprs = copyObjectImpl(list_make4(
		question->key, question->value, question->limit, question->offset));
	node->custom_private =
		list_make2(list_make2_int(question->is_sum, question->nulls_first),
				   question->outputs);
}

static inline topk_question
topk_get_question(const CustomScanState *node)
{
	List *expressions = ((CustomScan *) node->ss.ps.plan)->custom_exprs;
	List *private = ((CustomScan *) node->ss.ps.plan)->custom_private;

	return (topk_question) {linitial(expressions),
							lsecond(expressions),
							lthird(expressions),
							lfourth(expressions),
							linitial_int(linitial(private)),
							lsecond_int(linitial(private)),
							lsecond(private)};
}

/* The limit plus the offset, or 0 if no sketch could serve that. */
extern uint32 topk_rows_wanted(const topk_question *question,
							   ExprContext *context);

/* The slots that a sketch gets for so many rows, or 0 if they are too many. */
extern uint32 topk_slots_for(double rows_wanted);

/* Tells the TopkCandidates under a second pass where its keys will be. */
extern void topk_attach_candidates(PlanState *second_pass,
								   const topk_key_set *keys);

#endif
