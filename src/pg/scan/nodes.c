/* Children, scan tuples and projections of custom nodes. */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/makefuncs.h"

#include "pg/scan/nodes.h"

List *
topk_targets_of(List *expressions)
{
	List *targets = NIL;
	ListCell *cell;

	foreach (cell, expressions)
		targets =
			lappend(targets, makeTargetEntry(copyObjectImpl(lfirst(cell)),
											 foreach_current_index(cell) + 1,
											 nullptr, false));
	return targets;
}

void
topk_rescan_children(CustomScanState *node)
{
	ListCell *cell;

	foreach (cell, node->custom_ps)
	{
		PlanState *child = lfirst(cell);

		if (node->ss.ps.chgParam)
			UpdateChangedParamSet(child, node->ss.ps.chgParam);

		/* A child whose parameters have changed starts again by itself. */
		if (!child->chgParam)
			ExecReScan(child);
	}
}

void
topk_end_children(CustomScanState *node)
{
	ListCell *cell;

	foreach (cell, node->custom_ps)
		ExecEndNode(lfirst(cell));
}

/* The nodes above have been told to expect a virtual slot. */
TupleTableSlot *
topk_pass_on(CustomScanState *node, TupleTableSlot *row)
{
	PlanState *state = &node->ss.ps;

	if (TupIsNull(row))
		return nullptr;
	if (!TTS_IS_VIRTUAL(row))
		row = ExecCopySlot(node->ss.ss_ScanTupleSlot, row);
	if (!state->ps_ProjInfo)
		return row;
	state->ps_ExprContext->ecxt_scantuple = row;
	return ExecProject(state->ps_ProjInfo);
}
