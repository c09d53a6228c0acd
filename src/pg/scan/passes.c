/* The two nodes that read the table for an exact top n. */
#include "postgres.h"

#include "nodes/nodeFuncs.h"

#include "pg/scan/nodes.h"
#include "pg/scan/projection.h"
#include "pg/scan/source.h"
#include "pg/scan/survey.h"

#define SURVEY_NAME "TopkSurvey"
#define CANDIDATES_NAME "TopkCandidates"

typedef struct pass
{
	CustomScanState node;
	topk_sink sink;
	topk_question question;
	topk_scope scope;

	/* These last for one scan. */
	MemoryContext memory;
	topk_projection *projection;
	topk_key_maker *keys;
	topk_survey *survey;

	/* For the candidates. A worker has the copy in shared memory. */
	const topk_key_set *candidates;
} pass;

static pass *
pass_of(topk_sink *sink)
{
	return (pass *) ((char *) sink - offsetof(pass, sink));
}

static void
begin(CustomScanState *node, EState *estate, int flags)
{
	pass *self = (pass *) node;

	self->question = topk_get_question(node);
	self->scope.node = &node->ss;
	self->memory = AllocSetContextCreate(CurrentMemoryContext, "topk pass",
										 ALLOCSET_DEFAULT_SIZES);
	node->custom_ps = list_make1(topk_begin_sources(
		linitial(((CustomScan *) node->ss.ps.plan)->custom_plans), estate,
		flags, &self->sink));
}

/* The current context must be the pass's own. */
static void
plan_columns(pass *self, List *after_key)
{
	Expr *key = self->question.key;

	topk_open_scope(&self->scope);
	self->projection = topk_plan_projection(
		&self->scope, list_concat(topk_key_columns(key), after_key));
	self->keys = topk_key_maker_create(key, exprCollation((Node *) key),
									   topk_scratch(&self->scope));
}

static void
rescan(CustomScanState *node)
{
	pass *self = (pass *) node;

	MemoryContextReset(self->memory);
	self->projection = nullptr;
	self->sink.has_had_enough = false;
	topk_rescan_children(node);
}

static void
survey_rows(topk_sink *sink, topk_rows *rows)
{
	pass *self = pass_of(sink);
	topk_rows projected = {.ahead = rows->ahead};

	self->scope.columns = rows->columns;
	while (rows->selection.count > 0)
	{
		topk_project(self->projection, &rows->selection, &projected);
		topk_survey_rows(self->survey, &self->question, self->keys, &projected);
	}
	sink->has_had_enough = self->survey->findings.is_void;
}

/* Returns one row, which has the survey. */
static TupleTableSlot *
run_survey(CustomScanState *node)
{
	pass *self = (pass *) node;
	TupleTableSlot *slot = ExecClearTuple(node->ss.ps.ps_ResultTupleSlot);

	if (self->projection)
		return slot;

	MemoryContext previous = MemoryContextSwitchTo(self->memory);

	plan_columns(self, list_make1(self->question.value));
	self->survey = topk_survey_create(topk_slots_for(
		topk_rows_wanted(&self->question, node->ss.ps.ps_ExprContext)));
	MemoryContextSwitchTo(previous);
	self->sink.take = survey_rows;
	ExecProcNode(linitial(node->custom_ps));

	MemoryContextSwitchTo(self->memory);
	slot->tts_values[0] = topk_survey_write(self->survey);
	slot->tts_isnull[0] = false;
	topk_builder_free(&self->survey->builder);
	MemoryContextSwitchTo(previous);
	return ExecStoreVirtualTuple(slot);
}

/* The keys are columns of the input, so they are projected all at once. */
static void
drop_other_rows(topk_sink *sink, topk_rows *rows)
{
	pass *self = pass_of(sink);
	const uint8 *secret = topk_hash_secret(TOPK_HASH_FIXED);
	size_t bytes_a_row = rows->ahead.length / rows->selection.count + 1;
	uint16 room[TOPK_MOST_ROWS];
	topk_selection all = topk_copy_selection(room, rows->selection);
	bool is_dropped[TOPK_MOST_ROWS] = {false};
	topk_row keyed[TOPK_MOST_ROWS];
	topk_rows projected;

	self->scope.columns = rows->columns;
	topk_project(self->projection, &all, &projected);

	topk_selection rest = projected.selection;

	if (self->keys->fields == 0)
		topk_drop_nulls(projected.columns[0], &rest);
	while (rest.count > 0)
	{
		int count = topk_make_keys(self->keys, projected.columns, rest, keyed);

		for (int i = 0; i < count; i++)
		{
			topk_prefetch_some(&rows->ahead, bytes_a_row);
			is_dropped[rest.rows[i]] = !topk_key_set_has(
				self->candidates, secret,
				(topk_bytes){keyed[i].key, keyed[i].key_length});
		}
		rest = (topk_selection){rest.rows + count, rest.count - count};
	}
	TOPK_KEEP_ROWS(&rows->selection, !is_dropped[row]);
	topk_tidy(self->keys->scratch);
}

static TupleTableSlot *
run_candidates(CustomScanState *node)
{
	pass *self = (pass *) node;

	if (!self->projection)
	{
		MemoryContext previous = MemoryContextSwitchTo(self->memory);

		plan_columns(self, NIL);
		MemoryContextSwitchTo(previous);
		self->sink.take = drop_other_rows;
	}
	return topk_pass_on(node, ExecProcNode(linitial(node->custom_ps)));
}

static Size
estimate_shared(CustomScanState *node, ParallelContext *workers)
{
	return sizeof(topk_key_set);
}

/* The leader starts the workers only once the proof has held. */
static void
share_candidates(CustomScanState *node, ParallelContext *workers, void *shared)
{
	memcpy(shared, ((pass *) node)->candidates, sizeof(topk_key_set));
}

static void
find_candidates(CustomScanState *node, shm_toc *contents, void *shared)
{
	((pass *) node)->candidates = shared;
}

void
topk_attach_candidates(PlanState *second_pass, const topk_key_set *keys)
{
	while (outerPlanState(second_pass))
		second_pass = outerPlanState(second_pass);
	if (!IsA(second_pass->plan, CustomScan) ||
		((CustomScan *) second_pass->plan)->methods != &topk_candidates_methods)
		elog(ERROR, "second pass of topk top n has no candidates");
	((pass *) second_pass)->candidates = keys;
}

static Node *
create_state(CustomScan *plan)
{
	static const CustomExecMethods survey = {
		.CustomName = SURVEY_NAME,
		.BeginCustomScan = begin,
		.ExecCustomScan = run_survey,
		.EndCustomScan = topk_end_children,
		.ReScanCustomScan = rescan,
	};
	static const CustomExecMethods candidates = {
		.CustomName = CANDIDATES_NAME,
		.BeginCustomScan = begin,
		.ExecCustomScan = run_candidates,
		.EndCustomScan = topk_end_children,
		.ReScanCustomScan = rescan,
		.EstimateDSMCustomScan = estimate_shared,
		.InitializeDSMCustomScan = share_candidates,
		.ReInitializeDSMCustomScan = share_candidates,
		.InitializeWorkerCustomScan = find_candidates,
	};
	pass *self = (pass *) newNode(sizeof(*self), T_CustomScanState);

	self->node.methods =
		plan->methods == &topk_survey_methods ? &survey : &candidates;
	return (Node *) self;
}

const CustomScanMethods topk_survey_methods = {
	.CustomName = SURVEY_NAME, .CreateCustomScanState = create_state};
const CustomScanMethods topk_candidates_methods = {
	.CustomName = CANDIDATES_NAME, .CreateCustomScanState = create_state};
