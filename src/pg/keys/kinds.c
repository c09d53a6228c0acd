/* Parsing kinds, and reading text by them. */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/keys/encoding.h"
#include "pg/keys/fields.h"
#include "pg/keys/kinds.h"
#include "pg/keys/settings.h"

#define NAME_CHARACTERS                                                        \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef struct kind_tree
{
	enum
	{
		SCALAR,
		ARRAY,
		ROW
	} shape;
	Oid type;	 /* of a scalar */
	List *parts; /* an array's element, or a row's fields */
} kind_tree;

const char *
topk_kind_of_type_name(const char *name)
{
	return name[strspn(name, NAME_CHARACTERS)] ? "text" : pstrdup(name);
}

/*
 * Finds a type by name in any schema, since the search path must not matter.
 * Of several, we take the oldest, so a built-in type wins.
 *
 * A sketch can come from anyone, and we will call the type's input function. So
 * we take only base types, which only a superuser can create. The catalog calls
 * array types base types too; we tell them by their having no array type.
 */
static Oid
find_base_type(const char *name)
{
	Relation types = table_open(TypeRelationId, AccessShareLock);
	ScanKeyData by_name;
	NameData padded;
	HeapTuple tuple;
	Oid found = InvalidOid;

	namestrcpy(&padded, name);
	ScanKeyInit(&by_name, Anum_pg_type_typname, BTEqualStrategyNumber, F_NAMEEQ,
				NameGetDatum(&padded));

	SysScanDesc scan =
		systable_beginscan(types, TypeNameNspIndexId, true, NULL, 1, &by_name);

	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_type form = (Form_pg_type) GETSTRUCT(tuple);

		if (form->typtype == TYPTYPE_BASE && form->typisdefined &&
			OidIsValid(form->typarray) &&
			(!OidIsValid(found) || form->oid < found))
			found = form->oid;
	}
	systable_endscan(scan);
	table_close(types, AccessShareLock);
	if (!OidIsValid(found))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("type \"%s\" of the sketch's keys does not exist", name),
				errhint("Install the extension that provides the type."));
	return found;
}

static void
require_syntax(bool holds)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("invalid topk frame: kind of key is malformed"));
}

static kind_tree *
new_tree(kind_tree contents)
{
	return memcpy(palloc(sizeof(contents)), &contents, sizeof(contents));
}

static kind_tree *parse_part(const char **at);

static kind_tree *
parse_scalar(const char **at)
{
	char *name = pnstrdup(*at, strspn(*at, NAME_CHARACTERS));

	require_syntax(*name);
	*at += strlen(name);
	return new_tree((kind_tree){SCALAR, strcmp(name, TOPK_ENUM_KIND) == 0
											? TEXTOID
											: find_base_type(name)});
}

static kind_tree *
parse_row(const char **at)
{
	kind_tree *row = new_tree((kind_tree){ROW});

	for (++*at; **at != ')'; row->parts = lappend(row->parts, parse_part(at)))
		require_syntax(row->parts == NIL ||
					   (*(*at)++ == ',' &&
						list_length(row->parts) < MaxTupleAttributeNumber));
	++*at;
	return row;
}

static kind_tree *
parse_part(const char **at)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	kind_tree *tree = **at == '(' ? parse_row(at) : parse_scalar(at);

	for (; strncmp(*at, "[]", 2) == 0; *at += 2)
		tree = new_tree((kind_tree){ARRAY, .parts = list_make1(tree)});
	return tree;
}

static kind_tree *
parse_kind(topk_bytes kind)
{
	const char *at = topk_copy_to_cstring(kind);
	kind_tree *tree = parse_part(&at);

	require_syntax(*at == '\0');
	return tree;
}

/*
 * Reading a value's text as another type gives what the implicit cast would.
 * The exception is float4, whose text is too short to give the same float8.
 */
static bool
converts(kind_tree *from, kind_tree *to)
{
	ListCell *from_part;
	ListCell *to_part;

	check_stack_depth();
	if (from->type == TEXTOID)
		return true;
	if (from->shape != to->shape ||
		list_length(from->parts) != list_length(to->parts))
		return false;
	if (from->shape == SCALAR)
		return !(from->type == FLOAT4OID && to->type == FLOAT8OID) &&
			   can_coerce_type(1, &from->type, &to->type, COERCION_IMPLICIT);
	forboth (from_part, from->parts, to_part, to->parts)
	{
		if (!converts(lfirst(from_part), lfirst(to_part)))
			return false;
	}
	return true;
}

bool
topk_kind_converts(topk_bytes from, topk_bytes to)
{
	return converts(parse_kind(from), parse_kind(to));
}

static Datum
read_scalar(Oid type, char *text)
{
	Oid input;
	Oid parameter;

	getTypeInputInfo(type, &input, &parameter);
	return OidInputFunctionCall(input, text, parameter, -1);
}

static char *make_canonical(const kind_tree *kind, char *text);

static Datum
make_field_canonical(const kind_tree *kind, Datum field)
{
	return CStringGetTextDatum(
		make_canonical(kind, TextDatumGetCString(field)));
}

static char *
make_scalar_canonical(Oid type, char *text)
{
	topk_codec *codec = topk_codec_create(type, InvalidOid);
	topk_word word;
	topk_bytes counted =
		topk_counted_key(codec, read_scalar(type, text), &word);
	int pinned = topk_pin_settings(codec->settings);

	text = codec->print(codec, counted);
	topk_unpin_settings(pinned);
	return text;
}

static char *
make_array_canonical(const kind_tree *element, char *text)
{
	ArrayType *array = DatumGetArrayTypeP(read_scalar(TEXTARRAYOID, text));
	Datum *texts;
	bool *nulls;
	int count;

	deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &texts, &nulls,
					  &count);
	for (int i = 0; i < count; i++)
		if (!nulls[i])
			texts[i] = make_field_canonical(element, texts[i]);
	array =
		construct_md_array(texts, nulls, ARR_NDIM(array), ARR_DIMS(array),
						   ARR_LBOUND(array), TEXTOID, -1, false, TYPALIGN_INT);
	return OidOutputFunctionCall(F_ARRAY_OUT, PointerGetDatum(array));
}

static char *
make_row_canonical(List *fields, char *text)
{
	TupleDesc as_texts = topk_row_of_texts(list_length(fields));
	HeapTupleData tuple = topk_row_tuple(
		OidInputFunctionCall(F_RECORD_IN, text, RECORDOID, as_texts->tdtypmod));
	Datum *texts = palloc(as_texts->natts * sizeof(Datum));
	bool *nulls = palloc(as_texts->natts * sizeof(bool));

	heap_deform_tuple(&tuple, as_texts, texts, nulls);
	for (int i = 0; i < as_texts->natts; i++)
		if (!nulls[i])
			texts[i] = make_field_canonical(list_nth(fields, i), texts[i]);
	return OidOutputFunctionCall(
		F_RECORD_OUT,
		HeapTupleGetDatum(heap_form_tuple(as_texts, texts, nulls)));
}

static char *
make_canonical(const kind_tree *kind, char *text)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (kind->shape == ROW)
		return make_row_canonical(kind->parts, text);
	if (kind->shape == ARRAY)
		return make_array_canonical(linitial(kind->parts), text);
	return make_scalar_canonical(kind->type, text);
}

topk_bytes
topk_read_as_kind(char *text, topk_bytes kind)
{
	/* On its own, a bytea is held as its bytes and not as its text. */
	if (topk_bytes_equal(kind, TOPK_BYTEA_KIND))
		return topk_varlena_bytes(read_scalar(BYTEAOID, text));
	return topk_text_to_key(
		topk_cstring_bytes(make_canonical(parse_kind(kind), text)),
		GetDatabaseEncoding());
}
