/* Knowing what built-in operators do, and doing it for a selection. */
#include "postgres.h"

#include "optimizer/optimizer.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/scan/comparisons.h"
#include "pg/varlena.h"
#include "sketch/table/table.h"

/* An operator is the set of outcomes that it is true for. */
enum
{
	LESS = 1,
	EQUAL = 2,
	GREATER = 4
};

struct topk_comparison
{
	int outcomes;
	topk_operand *left;
	topk_operand *right;

	/* The rest is for a list, which is read when a row first needs it. */
	bool is_list;
	bool has_members;
	bool passes_none;
	topk_table members;
};

/* The functions of these types, by their sets of outcomes less 1. */
#define OPERATORS(of)                                                          \
	{F_##of##LT, F_##of##EQ, F_##of##LE, F_##of##GT, F_##of##NE, F_##of##GE}

static const Oid integer_operators[][6] = {
	OPERATORS(INT2),  OPERATORS(INT24),		 OPERATORS(INT28),
	OPERATORS(INT42), OPERATORS(INT4),		 OPERATORS(INT48),
	OPERATORS(INT82), OPERATORS(INT84),		 OPERATORS(INT8),
	OPERATORS(DATE_), OPERATORS(TIMESTAMP_), OPERATORS(TIMESTAMPTZ_)};

/* Returns 0 for a function that we do not know. */
static int
outcomes_of(Oid function, Oid collation)
{
	if ((function == F_TEXTEQ || function == F_TEXTNE) &&
		OidIsValid(collation) && get_collation_isdeterministic(collation))
		return function == F_TEXTEQ ? EQUAL : LESS | GREATER;
	for (size_t types = 0;
		 FLOAT8PASSBYVAL && types < lengthof(integer_operators); types++)
		for (size_t i = 0; i < lengthof(*integer_operators); i++)
			if (integer_operators[types][i] == function)
				return (int) i + 1;
	return 0;
}

static topk_comparison *
plan_sides(topk_scope *scope, int outcomes, List *sides, bool is_list)
{
	if (outcomes == 0 || !topk_is_stable((Node *) sides))
		return nullptr;

	topk_comparison *self = palloc(sizeof(*self));

	*self =
		(topk_comparison){outcomes, topk_plan_operand(scope, linitial(sides)),
						  topk_plan_operand(scope, lsecond(sides)), is_list};
	return self->left->program || self->right->program ? nullptr : self;
}

topk_comparison *
topk_plan_comparison(topk_scope *scope, Node *clause)
{
	OpExpr *operator = (OpExpr *) clause;
	ScalarArrayOpExpr *list = (ScalarArrayOpExpr *) clause;

	if (IsA(clause, OpExpr))
		return plan_sides(
			scope, outcomes_of(operator->opfuncid, operator->inputcollid),
			operator->args, false);
	if (!IsA(clause, ScalarArrayOpExpr) ||
		contain_var_clause(lsecond(list->args)))
		return nullptr;

	int outcomes = outcomes_of(list->opfuncid, list->inputcollid);

	return outcomes == (list->useOr ? EQUAL : LESS | GREATER)
			   ? plan_sides(scope, outcomes, list->args, true)
			   : nullptr;
}

TOPK_INLINE int
outcome_of(int64 a, int64 b)
{
	return 1 << ((a >= b) + (a > b));
}

TOPK_INLINE bool
texts_are_equal(Datum a, Datum b, MemoryContext scratch)
{
	bool equal = topk_bytes_equal(topk_varlena_bytes(a), topk_varlena_bytes(b));

	topk_tidy(scratch);
	return equal;
}

static void
compare(const topk_comparison *self, const Datum *left, const Datum *right,
		topk_selection *rows)
{
	MemoryContext scratch = CurrentMemoryContext;
	int outcomes = self->outcomes;
	int16 left_length = self->left->length;
	int16 right_length = self->right->length;

	if (self->left->by_value)
		TOPK_KEEP_ROWS(rows, (outcome_of(topk_widen(left[row], left_length),
										 topk_widen(right[row], right_length)) &
							  outcomes) != 0);
	else
		TOPK_KEEP_ROWS(rows, texts_are_equal(left[row], right[row], scratch) ==
								 (outcomes == EQUAL));
}

TOPK_INLINE topk_bytes
member_of(Datum value, int16 length, uint8 word[sizeof(int64)])
{
	if (length < 0)
		return topk_varlena_bytes(value);
	topk_store_64(word, topk_widen(value, length));
	return (topk_bytes){word, sizeof(int64)};
}

/* NOT IN is never true of a list that has a NULL. */
static void
read_members(topk_comparison *self, ArrayType *list)
{
	ArrayIterator elements = array_create_iterator(list, 0, nullptr);
	MemoryContext previous = MemoryContextSwitchTo(GetMemoryChunkContext(self));
	int16 length = get_typlen(ARR_ELEMTYPE(list));
	uint8 word[sizeof(int64)];
	NullableDatum element;
	bool added;

	topk_table_init(&self->members, TOPK_HASH_FAST);

	/* In a sparse table, few searches meet another key. */
	topk_table_reserve(&self->members, 256, 0);
	while (array_iterate(elements, &element.value, &element.isnull))
	{
		topk_bytes member = element.isnull
								? TOPK_NO_BYTES
								: member_of(element.value, length, word);

		if (element.isnull)
			self->passes_none |= self->outcomes != EQUAL;
		else
			topk_table_enter(&self->members, member,
							 topk_table_hash(&self->members, member), 1,
							 &added);
	}
	self->has_members = true;
	MemoryContextSwitchTo(previous);
}

TOPK_INLINE bool
is_member(const topk_comparison *self, const uint8 *secret, Datum value)
{
	uint8 word[sizeof(int64)];
	topk_bytes key = member_of(value, self->left->length, word);
	topk_probe probe;
	bool found = topk_table_find(&self->members, key,
								 topk_hash_key(secret, key), &probe) > 0;

	topk_tidy(CurrentMemoryContext);
	return found;
}

static void
look_up(topk_comparison *self, const topk_column *tested, Datum list,
		topk_selection *rows)
{
	if (!self->has_members)
		read_members(self, DatumGetArrayTypeP(list));

	const uint8 *secret = topk_hash_secret(self->members.hashing);

	/* But of an empty list it is true, even for a NULL. */
	if (self->passes_none)
		rows->count = 0;
	else if (self->outcomes != EQUAL && topk_table_size(&self->members) == 0)
		return;
	topk_drop_nulls(tested, rows);
	TOPK_KEEP_ROWS(rows, is_member(self, secret, tested->values[row]) ==
							 (self->outcomes == EQUAL));
}

void
topk_apply_comparison(topk_comparison *self, topk_selection *rows)
{
	const topk_column *left = topk_evaluate(self->left, *rows);
	const topk_column *right = topk_evaluate(self->right, *rows);
	MemoryContext previous =
		MemoryContextSwitchTo(topk_scratch(self->left->scope));

	topk_drop_nulls(right, rows);
	if (!self->is_list)
	{
		topk_drop_nulls(left, rows);
		compare(self, left->values, right->values, rows);
	}
	else if (rows->count > 0)
		look_up(self, left, right->values[0], rows);
	MemoryContextSwitchTo(previous);
}
