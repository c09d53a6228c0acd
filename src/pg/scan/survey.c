/* Counting rows into a survey, and merging surveys. */
#include "postgres.h"

#include "executor/nodeHash.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "pg/errors.h"
#include "pg/scan/operands.h"
#include "pg/scan/survey.h"

constexpr int LEAST_SLOTS = 10000;
constexpr int SLOTS_PER_WANTED_ROW = 100;

/* What a slot takes while the sketch is at work, for keys of a usual length. */
constexpr int BYTES_PER_SLOT = 600;

/* Leaving out longer keys bounds the sketch's memory. */
constexpr int LONGEST_KEY = 512;

uint32
topk_slots_for(double rows_wanted)
{
	double affordable =
		Min(4.0 * (double) get_hash_memory_limit() / BYTES_PER_SLOT,
			TOPK_MAX_N * TOPK_SLOTS_PER_LISTED_KEY);
	double slots =
		Min(Max(LEAST_SLOTS, SLOTS_PER_WANTED_ROW * rows_wanted), affordable);

	return slots >= 2 * rows_wanted ? (uint32) slots : 0;
}

static NullableDatum
evaluate(Expr *expression, ExprContext *context)
{
	NullableDatum result = {.isnull = true};

	if (expression)
		result.value = ExecEvalExpr(ExecInitExpr(expression, nullptr), context,
									&result.isnull);
	return result;
}

uint32
topk_rows_wanted(const topk_question *question, ExprContext *context)
{
	NullableDatum limit = evaluate(question->limit, context);
	NullableDatum offset = evaluate(question->offset, context);

	if (limit.isnull)
		return 0;

	double rows = (double) DatumGetInt64(limit.value) +
				  (offset.isnull ? 0 : (double) DatumGetInt64(offset.value));

	return rows >= 1 && topk_slots_for(rows) > 0 ? (uint32) rows : 0;
}

topk_survey *
topk_survey_create(uint32 slots)
{
	topk_survey *survey = palloc0(sizeof(*survey));

	topk_builder_init(&survey->builder, TOPK_RULE_FILTERED, slots, 0);
	return survey;
}

/* How the values of one page weigh. */
typedef struct scales
{
	const topk_column *values;
	int16 summed_length; /* 0 if they are counted */
	bool null_is_unknown;
} scales;

TOPK_INLINE uint64
weight_of(topk_findings *findings, scales by, int row)
{
	int64 weight = topk_is_null(by.values, row) ? 0
				   : by.summed_length
					   ? topk_widen(by.values->values[row], by.summed_length)
					   : 1;

	if (unlikely(weight <= 0))
	{
		findings->is_void |= weight < 0;
		findings->has_weightless_rows = true;
		return 0;
	}
	return weight;
}

static void
add_null_key_weight(topk_findings *findings, uint64 weight)
{
	findings->has_null_key = true;
	findings->is_void |= weight > TOPK_MAX_TOTAL - findings->null_key_weight;
	findings->null_key_weight += findings->is_void ? 0 : weight;
}

static void
count_keys(topk_survey *survey, scales by, topk_selection rows, topk_row *keyed,
		   topk_bytes ahead)
{
	topk_findings *findings = &survey->findings;
	size_t kept = 0;

	for (int i = 0; i < rows.count; i++)
	{
		topk_row row = {keyed[i].key, keyed[i].key_length, 0,
						weight_of(findings, by, rows.rows[i])};

		if (unlikely(
				row.key_length > LONGEST_KEY ||
				(by.null_is_unknown && topk_is_null(by.values, rows.rows[i]))))
		{
			topk_key_set_add(&findings->unknowns,
							 (topk_bytes){row.key, row.key_length});
			findings->has_unknowns = true;
			continue;
		}
		keyed[kept] = row;
		kept += row.weight > 0;
	}
	if (!findings->is_void && kept > 0)
		findings->is_void = topk_failed(
			topk_builder_add_many(&survey->builder, keyed, kept, ahead));
}

void
topk_survey_rows(topk_survey *survey, const topk_question *question,
				 topk_key_maker *keys, const topk_rows *rows)
{
	scales by = {
		rows->columns[Max(keys->fields, 1)],
		question->is_sum ? get_typlen(exprType((Node *) question->value)) : 0,
		question->is_sum && question->nulls_first};
	uint16 room[TOPK_MOST_ROWS];
	topk_selection rest = topk_copy_selection(room, rows->selection);
	topk_row keyed[TOPK_MOST_ROWS];

	if (keys->fields == 0 && rows->columns[0]->has_nulls)
	{
		for (int i = 0; i < rest.count; i++)
			if (rows->columns[0]->nulls[room[i]])
				add_null_key_weight(&survey->findings,
									weight_of(&survey->findings, by, room[i]));
		topk_drop_nulls(rows->columns[0], &rest);
	}
	for (topk_bytes ahead = rows->ahead; rest.count > 0; ahead = TOPK_NO_BYTES)
	{
		int count = topk_make_keys(keys, rows->columns, rest, keyed);

		count_keys(survey, by, (topk_selection){rest.rows, count}, keyed,
				   ahead);
		rest = (topk_selection){rest.rows + count, rest.count - count};
	}
	topk_tidy(keys->scratch);
}

Datum
topk_survey_write(topk_survey *survey)
{
	topk_bytes findings = {(const uint8 *) &survey->findings,
						   sizeof(topk_findings)};
	topk_bytes written;

	if (!survey->findings.is_void)
		survey->findings.is_void = topk_failed(topk_builder_finish_partial(
			&survey->builder, nullptr, TOPK_NO_BYTES, findings, &written));
	return survey->findings.is_void ? topk_copy_to_varlena(findings)
									: topk_result_datum(written);
}

void
topk_survey_merge(topk_survey *survey, Datum other)
{
	topk_bytes bytes = topk_varlena_bytes(other);
	topk_findings *all = &survey->findings;
	topk_findings *more =
		topk_copy_block(bytes.data, sizeof(*more), sizeof(*more));
	topk_view view;

	all->is_void |= more->is_void;
	all->has_weightless_rows |= more->has_weightless_rows;
	all->has_unknowns |= more->has_unknowns;
	for (size_t i = 0; more->has_unknowns && i < TOPK_KEY_SET_BYTES; i++)
		all->unknowns.bits[i] |= more->unknowns.bits[i];
	if (more->has_null_key)
		add_null_key_weight(all, more->null_key_weight);
	pfree(more);
	if (all->is_void)
		return;
	topk_check(
		topk_view_open(&view, (topk_bytes){bytes.data + sizeof(*more),
										   bytes.length - sizeof(*more)}));
	all->is_void = topk_failed(topk_builder_merge(&survey->builder, &view));
}
