/* Reading keys where they lie, and copying those that have to be computed. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "nodes/nodeFuncs.h"

#include "pg/keys/casts.h"
#include "pg/keys/fields.h"
#include "pg/scan/counted_keys.h"
#include "pg/scan/operands.h"

bool
topk_key_has_fields(const Expr *key)
{
	const RowExpr *row = (const RowExpr *) key;

	return IsA(key, RowExpr) && row->row_typeid == RECORDOID && row->args;
}

List *
topk_key_columns(Expr *key)
{
	return topk_key_has_fields(key) ? list_copy(((RowExpr *) key)->args)
									: list_make1(key);
}

topk_key_maker *
topk_key_maker_create(Expr *key, Oid collation, MemoryContext scratch)
{
	topk_key_maker *maker = palloc(sizeof(*maker));

	topk_refuse_silent_cast((Node *) key);
	maker->codec = topk_codec_create(exprType((Node *) key), collation);
	maker->fields =
		topk_key_has_fields(key) ? list_length(((RowExpr *) key)->args) : 0;
	maker->scratch = scratch;
	if (maker->fields > 0)
		topk_learn_fields(maker->codec, BlessTupleDesc(ExecTypeFromExprList(
											((RowExpr *) key)->args)));
	return maker;
}

TOPK_INLINE void
set_key(topk_row *row, topk_bytes key)
{
	row->key = key.data;
	row->key_length = key.length;
}

/* Goes on while keys need no call and no memory. */
static int
find_keys(topk_key_maker *maker, const topk_column *column, topk_selection rows,
		  topk_row *made)
{
	topk_codec codec = *maker->codec;
	int i = 0;

	for (; i < rows.count &&
		   topk_key_is_at_hand(&codec, column->values[rows.rows[i]]);
		 i++)
		set_key(&made[i], topk_counted_key(&codec, column->values[rows.rows[i]],
										   &maker->words[i]));
	return i;
}

TOPK_INLINE topk_bytes
compute_key(topk_key_maker *maker, const topk_column **columns, int row,
			topk_word *word)
{
	if (maker->fields == 0)
		return topk_counted_key(maker->codec, columns[0]->values[row], word);

	topk_row_fields *fields = (topk_row_fields *) maker->codec;

	fields->counted.len = 0;
	for (int i = 0; i < maker->fields; i++)
		topk_append_field(&fields->counted, fields->codecs[i],
						  columns[i]->values[row],
						  topk_is_null(columns[i], row));
	return (topk_bytes){(const uint8 *) fields->counted.data,
						fields->counted.len};
}

/* A key that does not fit among the copies stays where it is, as the last. */
static int
compute_keys(topk_key_maker *maker, const topk_column **columns,
			 topk_selection rows, topk_row *made)
{
	size_t used = 0;

	for (int i = 0; i < rows.count; i++)
	{
		topk_tidy(maker->scratch);

		topk_bytes key =
			compute_key(maker, columns, rows.rows[i], maker->words);

		set_key(&made[i], key);
		if (used + key.length > TOPK_COPIED_KEY_BYTES)
			return i + 1;
		made[i].key = maker->copies + used;
		topk_bytes_copy_padded(maker->copies + used, key);
		used += key.length;
	}
	return rows.count;
}

int
topk_make_keys(topk_key_maker *maker, const topk_column **columns,
			   topk_selection rows, topk_row *made)
{
	int count =
		maker->fields == 0 ? find_keys(maker, columns[0], rows, made) : 0;

	if (count > 0)
		return count;

	MemoryContext previous = MemoryContextSwitchTo(maker->scratch);

	count = compute_keys(maker, columns, rows, made);
	MemoryContextSwitchTo(previous);
	return count;
}

static const topk_codec *
codec_of_column(const topk_key_maker *maker, int column)
{
	return maker->fields == 0
			   ? maker->codec
			   : ((topk_row_fields *) maker->codec)->codecs[column];
}

bool
topk_keys_are_whole(const topk_key_maker *maker)
{
	for (int i = 0; i < Max(maker->fields, 1); i++)
		if (codec_of_column(maker, i)->layout == TOPK_LAYOUT_COMPUTED)
			return false;
	return true;
}

void
topk_unmake_key(const topk_key_maker *maker, topk_bytes key,
				NullableDatum *columns)
{
	const uint8 *at = key.data;

	if (maker->fields == 0)
		columns[0] = (NullableDatum){topk_datum_of(maker->codec, key)};
	for (int i = 0; i < maker->fields; i++)
	{
		topk_bytes field = topk_read_field(&at, &columns[i].isnull);

		columns[i].value =
			columns[i].isnull ? 0
							  : topk_datum_of(codec_of_column(maker, i), field);
	}
}
