/* Running a TopkTopN node, and explaining it. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "commands/explain.h"
#include "utils/numeric.h"

#include "pg/scan/nodes.h"
#include "pg/scan/operands.h"
#include "pg/scan/proof.h"

#define TOP_N_NAME "TopkTopN"

/* Its children. */
enum
{
	SURVEY,
	SECOND_PASS,
	ORDINARY_PLAN
};

typedef struct top_n
{
	CustomScanState node;
	topk_question question;
	topk_key_set *candidates;
	MemoryContext memory; /* lasts for one scan */
	bool has_started;

	/* The rows come from a child, or if that is nullptr, from the proof. */
	PlanState *child;
	topk_proof proof;
	topk_key_maker *keys;
	uint64 null_key_weight;

	/* For EXPLAIN, over all scans. */
	uint64 proofs_tried;
	uint64 proofs_held;
	uint64 candidate_count;
	uint64 passes;
} top_n;

static void
begin(CustomScanState *node, EState *estate, int flags)
{
	top_n *self = (top_n *) node;
	ListCell *cell;

	self->question = topk_get_question(node);
	self->candidates = palloc(sizeof(topk_key_set));
	self->memory = AllocSetContextCreate(CurrentMemoryContext, "topk top n",
										 ALLOCSET_DEFAULT_SIZES);
	foreach (cell, ((CustomScan *) node->ss.ps.plan)->custom_plans)
		node->custom_ps =
			lappend(node->custom_ps, ExecInitNode(lfirst(cell), estate, flags));
	topk_attach_candidates(list_nth(node->custom_ps, SECOND_PASS),
						   self->candidates);
}

/* In a parallel plan, each process gives a survey of its own rows. */
static topk_survey *
take_survey(top_n *self, uint32 wanted)
{
	MemoryContext previous = MemoryContextSwitchTo(self->memory);
	topk_survey *survey = topk_survey_create(topk_slots_for(wanted));

	MemoryContextSwitchTo(previous);
	for (;;)
	{
		TupleTableSlot *part =
			ExecProcNode(list_nth(self->node.custom_ps, SURVEY));
		bool is_null;

		if (TupIsNull(part))
			return survey;
		topk_survey_merge(survey, slot_getattr(part, 1, &is_null));
	}
}

/* Returns the child that has to run, if any. */
static PlanState *
decide(top_n *self, const topk_survey *survey, uint32 wanted)
{
	Expr *key = self->question.key;

	self->proof = topk_prove(survey, wanted, self->candidates);
	if (!self->proof.holds)
		return list_nth(self->node.custom_ps, ORDINARY_PLAN);
	self->proofs_held++;
	self->candidate_count +=
		self->proof.held.size + survey->findings.has_null_key;
	self->null_key_weight = survey->findings.null_key_weight;
	self->keys = topk_key_maker_create(key, InvalidOid, nullptr);
	if (self->proof.is_exact && self->question.outputs &&
		topk_keys_are_whole(self->keys))
		return nullptr;
	return list_nth(self->node.custom_ps, SECOND_PASS);
}

static void
start(top_n *self)
{
	MemoryContext previous = MemoryContextSwitchTo(self->memory);
	uint32 wanted =
		topk_rows_wanted(&self->question, self->node.ss.ps.ps_ExprContext);

	MemoryContextSwitchTo(previous);
	self->has_started = true;
	self->child = list_nth(self->node.custom_ps, ORDINARY_PLAN);
	if (wanted > 0)
	{
		topk_survey *survey = take_survey(self, wanted);

		MemoryContextSwitchTo(self->memory);
		self->child = decide(self, survey, wanted);
		MemoryContextSwitchTo(previous);
		self->proofs_tried++;
	}
	self->passes += (wanted > 0) + (self->child != nullptr);
}

static void
fill_slot(const top_n *self, TupleTableSlot *slot, const NullableDatum *keys,
		  uint64 measure)
{
	ListCell *cell;

	foreach (cell, self->question.outputs)
	{
		int column = foreach_current_index(cell);
		NullableDatum value = {Int64GetDatum(measure)};

		if (lfirst_int(cell) != TOPK_OUTPUT_MEASURE)
			value = keys[lfirst_int(cell)];
		else if (TupleDescAttr(slot->tts_tupleDescriptor, column)->atttypid ==
				 NUMERICOID)
			value.value = NumericGetDatum(int64_to_numeric(measure));
		slot->tts_values[column] = value.value;
		slot->tts_isnull[column] = value.isnull;
	}
}

static TupleTableSlot *
next_proved_row(top_n *self)
{
	TupleTableSlot *slot = ExecClearTuple(self->node.ss.ss_ScanTupleSlot);
	topk_draft *held = &self->proof.held;
	uint64 measure = self->null_key_weight;

	if (held->size == 0 && measure == 0)
		return nullptr;

	MemoryContext previous = MemoryContextSwitchTo(
		self->node.ss.ps.ps_ExprContext->ecxt_per_tuple_memory);
	NullableDatum *keys = palloc(Max(self->keys->fields, 1) * sizeof(*keys));

	self->null_key_weight = 0;
	keys[0] = (NullableDatum){.isnull = true};
	if (measure == 0)
	{
		measure = held->entries[--held->size].lower;
		topk_unmake_key(self->keys, held->entries[held->size].key, keys);
	}
	fill_slot(self, slot, keys, measure);
	MemoryContextSwitchTo(previous);
	return ExecStoreVirtualTuple(slot);
}

static TupleTableSlot *
run(CustomScanState *node)
{
	top_n *self = (top_n *) node;

	ResetExprContext(node->ss.ps.ps_ExprContext);
	if (!self->has_started)
		start(self);
	return topk_pass_on(node, self->child ? ExecProcNode(self->child)
										  : next_proved_row(self));
}

static void
rescan(CustomScanState *node)
{
	((top_n *) node)->has_started = false;
	MemoryContextReset(((top_n *) node)->memory);
	topk_rescan_children(node);
}

static void
explain(CustomScanState *node, List *ancestors, ExplainState *output)
{
	top_n *self = (top_n *) node;
	const char *outcome = self->proofs_tried == 0  ? "not tried"
						  : self->proofs_held == 0 ? "failed"
						  : self->proofs_held < self->proofs_tried
							  ? "sometimes held"
							  : "held";

	if (!output->analyze)
		return;
	ExplainPropertyText("Proof", outcome, output);
	ExplainPropertyUInteger("Candidates", nullptr, self->candidate_count,
							output);
	ExplainPropertyUInteger("Passes", nullptr, self->passes, output);
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods methods = {
		.CustomName = TOP_N_NAME,
		.BeginCustomScan = begin,
		.ExecCustomScan = run,
		.EndCustomScan = topk_end_children,
		.ReScanCustomScan = rescan,
		.ExplainCustomScan = explain,
	};
	top_n *self = (top_n *) newNode(sizeof(*self), T_CustomScanState);

	self->node.methods = &methods;
	return (Node *) self;
}

const CustomScanMethods topk_top_n_methods = {
	.CustomName = TOP_N_NAME, .CreateCustomScanState = create_state};
