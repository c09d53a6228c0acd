/* Planning a reader from two kinds, and taking a key's text through it. */
#include "postgres.h"

#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/keys/attempt.h"
#include "pg/keys/encoding.h"
#include "pg/keys/fields.h"
#include "pg/keys/kinds.h"
#include "pg/keys/literal.h"
#include "pg/keys/reader.h"
#include "pg/keys/settings.h"

/* How to read one part of a key. A nullptr step leaves its text as it is. */
typedef struct step
{
	int shape;	 /* as in topk_kind_tree */
	List *parts; /* the steps for an array's element, or for a row's fields */
	TupleDesc as_texts;
	topk_literal_type literals;
	Oid cast;		   /* a function to pass the value through, if valid */
	topk_codec *codec; /* nullptr if the text is only to be checked */
} step;

struct topk_reader
{
	step *top;
	bool whole;
	bool only_checks;
	bool to_bytes;	   /* on its own, a bytea is held as its bytes */
	unsigned settings; /* to pin while it reads */
};

static const topk_kind_tree text_tree = {TOPK_SCALAR, TEXTOID};

static bool
is_text(const topk_kind_tree *kind)
{
	return kind->type == TEXTOID || kind->type == BPCHAROID;
}

/* Where a cast depends on the session, we read the key's text instead. */
static bool
find_cast(Oid from, Oid to, Oid *cast)
{
	CoercionPathType path =
		find_coercion_pathway(to, from, COERCION_IMPLICIT, cast);

	if (path != COERCION_PATH_FUNC || get_func_nargs(*cast) != 1 ||
		func_volatile(*cast) != PROVOLATILE_IMMUTABLE)
		*cast = InvalidOid;
	return path != COERCION_PATH_NONE;
}

static step *
plan_scalar(topk_reader *reader, const topk_kind_tree *from, Oid to)
{
	Oid cast = InvalidOid;

	if (from->type == to)
		return nullptr;
	if (!is_text(from) &&
		!(from->type == ANYENUMOID ? to == TEXTOID
								   : find_cast(from->type, to, &cast)))
	{
		reader->whole = false;
		return nullptr;
	}
	if (reader->only_checks ? topk_dependence_of(to) == TOPK_INDEPENDENT
							: to == TEXTOID || to == ANYENUMOID)
		return nullptr;

	step *scalar = palloc0(sizeof(*scalar));

	scalar->cast = cast;
	topk_literal_type_init(&scalar->literals,
						   OidIsValid(cast) ? from->type : to);
	if (!reader->only_checks)
	{
		scalar->codec = topk_codec_create(to, InvalidOid);
		reader->settings |= scalar->codec->settings;
	}
	return scalar;
}

static step *
plan_step(topk_reader *reader, const topk_kind_tree *from,
		  const topk_kind_tree *to)
{
	check_stack_depth();
	if (!is_text(from) && (from->shape != to->shape ||
						   list_length(from->parts) != list_length(to->parts)))
	{
		reader->whole = false;
		return nullptr;
	}
	if (to->shape == TOPK_SCALAR)
		return plan_scalar(reader, from, to->type);

	step *compound = palloc0(sizeof(*compound));

	/* Text can differ in its quotes and spaces, whatever its parts are. */
	bool needed = is_text(from) && !reader->only_checks;

	for (int i = 0; i < list_length(to->parts); i++)
	{
		step *part = plan_step(
			reader, is_text(from) ? &text_tree : list_nth(from->parts, i),
			list_nth(to->parts, i));

		compound->parts = lappend(compound->parts, part);
		needed |= part != nullptr;
	}
	compound->shape = to->shape;
	if (to->shape == TOPK_ROW)
		compound->as_texts = topk_row_of_texts(list_length(to->parts));
	reader->settings |= TOPK_ARRAY_NULLS;
	return needed ? compound : nullptr;
}

static const topk_kind_tree *
tree_of(topk_bytes kind)
{
	return topk_kind_is_untyped(kind) ? &text_tree : topk_parse_kind(kind);
}

topk_reader *
topk_reader_create(topk_bytes from, topk_bytes to)
{
	topk_reader *reader = palloc(sizeof(*reader));

	*reader = (topk_reader){.whole = true,
							.to_bytes = topk_bytes_equal(to, TOPK_BYTEA_KIND)};
	reader->top = plan_step(reader, tree_of(from), tree_of(to));
	return reader;
}

topk_reader *
topk_reader_for_checking(Oid type)
{
	topk_reader *reader = palloc(sizeof(*reader));

	*reader = (topk_reader){.only_checks = true};
	reader->top = plan_step(reader, &text_tree, topk_tree_of_type(type));
	return reader->top ? reader : nullptr;
}

bool
topk_reader_is_whole(const topk_reader *reader)
{
	return reader->whole;
}

bool
topk_can_respell(const topk_reader *reader)
{
	return reader->top != nullptr;
}

typedef Datum (*literal_reader)(topk_literal_type *literals, char *text);

static char *take_step(step *next, char *text, literal_reader read);

static char *
read_scalar(step *scalar, char *text, literal_reader read)
{
	Datum value = read(&scalar->literals, text);
	topk_word word;

	if (!scalar->codec)
		return text;
	if (OidIsValid(scalar->cast))
		value = OidFunctionCall1(scalar->cast, value);
	return scalar->codec->print(scalar->codec,
								topk_counted_key(scalar->codec, value, &word));
}

static Datum
read_part(step *part, Datum given, literal_reader read)
{
	return CStringGetTextDatum(
		take_step(part, TextDatumGetCString(given), read));
}

static char *
read_array(const step *array_step, char *text, literal_reader read)
{
	ArrayType *array =
		DatumGetArrayTypeP(OidInputFunctionCall(F_ARRAY_IN, text, TEXTOID, -1));
	Datum *texts;
	bool *nulls;
	int count;

	deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &texts, &nulls,
					  &count);
	for (int i = 0; i < count; i++)
		if (!nulls[i])
			texts[i] = read_part(linitial(array_step->parts), texts[i], read);
	array =
		construct_md_array(texts, nulls, ARR_NDIM(array), ARR_DIMS(array),
						   ARR_LBOUND(array), TEXTOID, -1, false, TYPALIGN_INT);
	return OidOutputFunctionCall(F_ARRAY_OUT, PointerGetDatum(array));
}

static char *
read_row(const step *row, char *text, literal_reader read)
{
	TupleDesc as_texts = row->as_texts;
	HeapTupleData tuple = topk_row_tuple(
		OidInputFunctionCall(F_RECORD_IN, text, RECORDOID, as_texts->tdtypmod));
	Datum *texts = palloc(as_texts->natts * sizeof(Datum));
	bool *nulls = palloc(as_texts->natts * sizeof(bool));

	heap_deform_tuple(&tuple, as_texts, texts, nulls);
	for (int i = 0; i < as_texts->natts; i++)
		if (!nulls[i])
			texts[i] = read_part(list_nth(row->parts, i), texts[i], read);
	return OidOutputFunctionCall(
		F_RECORD_OUT,
		HeapTupleGetDatum(heap_form_tuple(as_texts, texts, nulls)));
}

static char *
take_step(step *next, char *text, literal_reader read)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (!next)
		return text;
	if (next->shape == TOPK_ROW)
		return read_row(next, text, read);
	if (next->shape == TOPK_ARRAY)
		return read_array(next, text, read);
	return read_scalar(next, text, read);
}

void
topk_check_text(topk_reader *reader, char *text)
{
	take_step(reader->top, text, topk_read_literal);
}

typedef struct reading
{
	topk_reader *reader;
	literal_reader read;
	topk_bytes text;
	topk_bytes key; /* the result */
} reading;

static void
read_whole_key(void *argument)
{
	reading *self = argument;
	step *top = self->reader->top;
	char *text = topk_copy_to_cstring(self->text);

	if (self->reader->to_bytes)
		self->key = topk_varlena_bytes(self->read(&top->literals, text));
	else
		self->key = topk_text_to_key(
			topk_cstring_bytes(take_step(top, text, self->read)),
			GetDatabaseEncoding());
}

topk_bytes
topk_read_key(topk_reader *reader, topk_bytes key)
{
	if (!reader->top)
		return key;

	reading self = {reader, topk_read_literal, topk_text_of_key(key)};
	int pinned = topk_pin_settings(reader->settings);

	read_whole_key(&self);
	topk_unpin_settings(pinned);
	return self.key;
}

/* The raw bytes that version 1.0.0 stored must not be taken for escapes. */
static bool
is_hex(topk_bytes key)
{
	return key.length >= 2 && memcmp(key.data, "\\x", 2) == 0;
}

topk_bytes
topk_respell_key(topk_reader *reader, topk_bytes key)
{
	reading self = {reader, topk_read_literal_somehow, .key = key};

	if (!reader->top || (reader->to_bytes && !is_hex(key)) ||
		!topk_key_to_text(key, GetDatabaseEncoding(), &self.text))
		return key;

	int pinned = topk_pin_settings(reader->settings);

	/* Text that is not valid for the other kind cannot equal a key of it. */
	topk_attempt(read_whole_key, &self);
	topk_unpin_settings(pinned);
	return self.key;
}
