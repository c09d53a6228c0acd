/* The codec for rows, of a named type or anonymous. */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "pg/keys/fields.h"
#include "pg/keys/settings.h"

typedef struct row_codec
{
	topk_row_fields fields;
	TupleDesc columns;	   /* nullptr until an anonymous row has been seen */
	TypeCacheEntry *named; /* of a named type, to notice when it is altered */
	uint64 version;
	Datum *values; /* one for each column, dropped ones too */
	bool *nulls;
	int field_count;
	TupleDesc as_texts;
	FmgrInfo output;
} row_codec;

TupleDesc
topk_row_of_texts(int fields)
{
	List *names = NIL;
	List *types = NIL;
	List *typmods = NIL;
	List *collations = NIL;

	for (int i = 0; i < fields; i++)
	{
		names = lappend(names, makeString("field"));
		types = lappend_oid(types, TEXTOID);
		typmods = lappend_int(typmods, -1);
		collations = lappend_oid(collations, InvalidOid);
	}
	return BlessTupleDesc(
		BuildDescFromLists(names, types, typmods, collations));
}

static void
refuse_other_shape(void)
{
	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("topk keys must all be rows of the same column types"),
			errhint("Cast the fields, or cast each row to one named type."));
}

/* Anonymous rows can differ in their column names alone, and still be equal. */
static void
require_same_fields(const row_codec *row, TupleDesc columns)
{
	int field = 0;

	for (int i = 0; i < columns->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(columns, i);

		if (column->attisdropped)
			continue;
		topk_check_collation(column->attcollation);
		if (field == row->field_count ||
			getBaseType(column->atttypid) != row->fields.codecs[field]->type)
			refuse_other_shape();
		field++;
	}
	if (field < row->field_count)
		refuse_other_shape();
}

static void
create_fields(row_codec *row, TupleDesc columns)
{
	row->fields.codecs = palloc(columns->natts * sizeof(topk_codec *));
	for (int i = 0; i < columns->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(columns, i);

		if (!column->attisdropped)
			row->fields.codecs[row->field_count++] =
				topk_codec_create(column->atttypid, column->attcollation);
	}
	row->as_texts = topk_row_of_texts(row->field_count);
}

/* Prepares the codec for rows of one type and typmod. */
static void
learn_columns(row_codec *row, Oid type, int32 typmod)
{
	MemoryContext previous = MemoryContextSwitchTo(GetMemoryChunkContext(row));
	TypeCacheEntry *named = type == RECORDOID
								? nullptr
								: lookup_type_cache(type, TYPECACHE_TUPDESC);
	uint64 version = named ? named->tupDesc_identifier : 0;
	TupleDesc columns = lookup_rowtype_tupdesc_copy(type, typmod);

	if (row->columns)
	{
		require_same_fields(row, columns);
		FreeTupleDesc(row->columns);
		pfree(row->values);
		pfree(row->nulls);
	}
	else
	{
		/* An earlier attempt may have ended in an error that was caught. */
		row->field_count = 0;
		create_fields(row, columns);
	}
	row->columns = columns;
	row->named = named;
	row->version = version;
	row->values = palloc(columns->natts * sizeof(Datum));
	row->nulls = palloc(columns->natts * sizeof(bool));
	MemoryContextSwitchTo(previous);
}

void
topk_learn_fields(topk_codec *codec, TupleDesc blessed)
{
	learn_columns((row_codec *) codec, RECORDOID, blessed->tdtypmod);
}

static bool
knows_columns(const row_codec *row, Oid type, int32 typmod)
{
	if (!row->columns || type != row->columns->tdtypeid)
		return false;
	return row->named ? row->named->tupDesc_identifier == row->version
					  : typmod == row->columns->tdtypmod;
}

static topk_bytes
count_row(topk_codec *codec, Datum datum)
{
	row_codec *row = (row_codec *) codec;
	HeapTupleData tuple = topk_row_tuple(datum);
	Oid type = HeapTupleHeaderGetTypeId(tuple.t_data);
	int32 typmod = HeapTupleHeaderGetTypMod(tuple.t_data);

	while (unlikely(!knows_columns(row, type, typmod)))
		learn_columns(row, type, typmod);
	heap_deform_tuple(&tuple, row->named ? row->named->tupDesc : row->columns,
					  row->values, row->nulls);

	topk_codec **field = row->fields.codecs;
	bool all_live = row->field_count == row->columns->natts;

	row->fields.counted.len = 0;
	for (int i = 0; i < row->columns->natts; i++)
		if (all_live || !TupleDescAttr(row->columns, i)->attisdropped)
			topk_append_field(&row->fields.counted, *field++, row->values[i],
							  row->nulls[i]);
	return (topk_bytes){(const uint8 *) row->fields.counted.data,
						row->fields.counted.len};
}

static char *
print_row(topk_codec *codec, topk_bytes counted)
{
	row_codec *row = (row_codec *) codec;

	for (int i = 0; i < row->field_count; i++)
		row->values[i] = topk_print_field(&counted.data, row->fields.codecs[i],
										  &row->nulls[i]);
	return OutputFunctionCall(&row->output,
							  HeapTupleGetDatum(heap_form_tuple(
								  row->as_texts, row->values, row->nulls)));
}

static void
describe_row(const topk_codec *codec, StringInfo kind)
{
	const row_codec *row = (const row_codec *) codec;

	/* Nothing is known of an anonymous row that has been NULL each time. */
	if (!row->columns)
	{
		appendStringInfoString(kind, "text");
		return;
	}
	appendStringInfoChar(kind, '(');
	for (int i = 0; i < row->field_count; i++)
	{
		if (i > 0)
			appendStringInfoChar(kind, ',');
		row->fields.codecs[i]->describe(row->fields.codecs[i], kind);
	}
	appendStringInfoChar(kind, ')');
}

topk_codec *
topk_row_codec(Oid type)
{
	row_codec *row = palloc0(sizeof(*row));

	/* The fields of an anonymous row are not known yet, so pin everything. */
	row->fields.codec = (topk_codec){.layout = TOPK_LAYOUT_COMPUTED,
									 .settings = TOPK_ALL_SETTINGS,
									 .type = type,
									 .count = count_row,
									 .print = print_row,
									 .describe = describe_row};
	initStringInfo(&row->fields.counted);
	fmgr_info(F_RECORD_OUT, &row->output);
	if (type != RECORDOID)
		learn_columns(row, type, -1);
	return &row->fields.codec;
}
