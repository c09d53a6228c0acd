/*
 * Codecs for the types that have no fields or elements.
 *
 * Most types are "plain": equal values have equal bytes, and print in one way.
 * The table below lists the built-in types that need more than that.
 */
#include "postgres.h"

#include <math.h>

#include "access/nbtree.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"
#include "utils/uuid.h"

#include "pg/keys/codec.h"
#include "pg/keys/kinds.h"
#include "pg/keys/settings.h"

constexpr int UUID_TEXT_BYTES = 36;

typedef struct scalar_codec
{
	topk_codec codec;
	const char *kind;
	FmgrInfo output; /* only for print_by_output_function() */
	topk_word word;
	Interval interval;
} scalar_codec;

static topk_bytes
count_cstring(topk_codec *codec, Datum datum)
{
	return topk_cstring_bytes(DatumGetCString(datum));
}

static topk_bytes
count_char(topk_codec *codec, Datum datum)
{
	return topk_varlena_bytes(DirectFunctionCall1(char_text, datum));
}

static topk_bytes
count_bpchar(topk_codec *codec, Datum datum)
{
	topk_bytes padded = topk_varlena_bytes(datum);

	while (padded.length > 0 && padded.data[padded.length - 1] == ' ')
		padded.length--;
	return padded;
}

static topk_bytes
count_numeric(topk_codec *codec, Datum datum)
{
	return topk_varlena_bytes(DirectFunctionCall1(numeric_trim_scale, datum));
}

static int32
clamp_to_int32(int64 number)
{
	return (int32) Max(Min(number, PG_INT32_MAX), PG_INT32_MIN);
}

/*
 * 24 hours equal a day, and 30 days a month. This gives what justify_interval()
 * does. Where that would overflow, the smaller units keep what does not fit.
 */
static topk_bytes
count_interval(topk_codec *codec, Datum datum)
{
	const Interval *given = DatumGetIntervalP(datum);
	Interval *same = &((scalar_codec *) codec)->interval;
	int64 days = (int64) given->month * DAYS_PER_MONTH + given->day +
				 given->time / USECS_PER_DAY;
	int64 time = given->time % USECS_PER_DAY;
	int borrowed = (days > 0 && time < 0) - (days < 0 && time > 0);

	days -= borrowed;
	same->month = clamp_to_int32(days / DAYS_PER_MONTH);
	days -= (int64) same->month * DAYS_PER_MONTH;
	same->day = clamp_to_int32(days);
	same->time =
		time + borrowed * USECS_PER_DAY + (days - same->day) * USECS_PER_DAY;
	return (topk_bytes){(const uint8 *) same, sizeof(*same)};
}

/* There are two zeros and many NaNs. A float4 widens exactly. */
static topk_bytes
count_float(topk_codec *codec, Datum datum)
{
	topk_word *word = &((scalar_codec *) codec)->word;
	float8 number = codec->type == FLOAT4OID ? DatumGetFloat4(datum)
											 : DatumGetFloat8(datum);

	if (isnan(number))
		number = get_float8_nan();
	else if (number == 0)
		number = 0;
	memcpy(word->bytes, &number, sizeof(number));
	return (topk_bytes){word->bytes, sizeof(number)};
}

static char *
print_float(topk_codec *codec, topk_bytes counted)
{
	float8 number;

	memcpy(&number, counted.data, sizeof(number));
	return codec->type == FLOAT4OID ? float_to_shortest_decimal((float4) number)
									: double_to_shortest_decimal(number);
}

static char *
print_text(topk_codec *codec, topk_bytes counted)
{
	return topk_copy_to_cstring(counted);
}

/* A counted key is not aligned, so one passed by reference is copied. */
Datum
topk_datum_of(const topk_codec *codec, topk_bytes counted)
{
	if (codec->by_value)
		return (Datum) topk_load_64(counted.data);
	if (codec->length < 0)
		return topk_copy_to_varlena(counted);
	return PointerGetDatum(
		memcpy(palloc(counted.length), counted.data, counted.length));
}

static char *
print_by_output_function(topk_codec *codec, topk_bytes counted)
{
	return OutputFunctionCall(&((scalar_codec *) codec)->output,
							  topk_datum_of(codec, counted));
}

/* Not cidr_out(), so that an inet and a cidr that are equal are one key. */
static char *
print_inet(topk_codec *codec, topk_bytes counted)
{
	return DatumGetCString(
		DirectFunctionCall1(inet_out, topk_datum_of(codec, counted)));
}

/* Not uuid_out(), which is several times slower in older versions. */
static char *
print_uuid(topk_codec *codec, topk_bytes counted)
{
	static const uint8 group_ends[] = {4, 6, 8, 10, UUID_LEN};
	char *printed = palloc(UUID_TEXT_BYTES + 1);
	char *at = printed;

	for (size_t i = 0, start = 0; i < lengthof(group_ends);
		 start = group_ends[i++])
	{
		at += hex_encode((const char *) counted.data + start,
						 group_ends[i] - start, at);
		*at++ = '-';
	}
	printed[UUID_TEXT_BYTES] = '\0';
	return printed;
}

/* The value is a timestamp in UTC, and the zone goes before any " BC". */
static char *
print_timestamptz(topk_codec *codec, topk_bytes counted)
{
	Datum datum = topk_datum_of(codec, counted);
	char *utc = DatumGetCString(DirectFunctionCall1(timestamp_out, datum));
	const char *era = strstr(utc, " BC");

	if (TIMESTAMP_NOT_FINITE(DatumGetTimestamp(datum)))
		return utc;
	return era ? psprintf("%.*s+00%s", (int) (era - utc), utc, era)
			   : psprintf("%s+00", utc);
}

#define AS_TEXT .verbatim = TOPK_VERBATIM_TEXT, .print = print_text

/* A nullptr kind stands for the type's own name. */
static const scalar_codec special_types[] = {
	{{.type = TEXTOID, AS_TEXT}, "text"},
	{{.type = VARCHAROID, AS_TEXT}, "text"},
	{{.type = NAMEOID, .count = count_cstring, AS_TEXT}, "text"},
	{{.type = UNKNOWNOID, .count = count_cstring, AS_TEXT}, "text"},
	{{.type = CHAROID, .count = count_char, AS_TEXT}, "text"},
	{{.type = BPCHAROID, .count = count_bpchar, AS_TEXT}},
	{{.type = BYTEAOID,
	  .verbatim = TOPK_VERBATIM_BYTES,
	  .settings = TOPK_BYTEA_OUTPUT}},
	{{.type = INT2OID}, "int8"},
	{{.type = INT4OID}, "int8"},
	{{.type = UUIDOID,
	  .print = print_uuid,
	  .growth = UUID_TEXT_BYTES - UUID_LEN}},
	{{.type = CIDROID, .print = print_inet}, "inet"},
	{{.type = NUMERICOID, .count = count_numeric}},
	{{.type = FLOAT4OID, .count = count_float, .print = print_float}},
	{{.type = FLOAT8OID, .count = count_float, .print = print_float}},
	{{.type = MONEYOID, .settings = TOPK_MONETARY_LOCALE}},
	{{.type = DATEOID, .settings = TOPK_DATE_STYLE}},
	{{.type = TIMESTAMPOID, .settings = TOPK_DATE_STYLE}},
	{{.type = TIMESTAMPTZOID,
	  .print = print_timestamptz,
	  .settings = TOPK_DATE_STYLE}},
	{{.type = INTERVALOID,
	  .count = count_interval,
	  .settings = TOPK_INTERVAL_STYLE}},
};

/* A btree operator class says whether equal values have equal bytes. */
static bool
has_equal_images(Oid type, Oid collation)
{
	TypeCacheEntry *entry = lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY);
	Oid test = get_opfamily_proc(entry->btree_opf, entry->btree_opintype,
								 entry->btree_opintype, BTEQUALIMAGE_PROC);

	return OidIsValid(test) &&
		   DatumGetBool(OidFunctionCall1Coll(
			   test, OidIsValid(collation) ? collation : C_COLLATION_OID,
			   ObjectIdGetDatum(entry->btree_opintype)));
}

static bool
has_fixed_text(Oid type)
{
	Oid output;
	bool is_varlena;

	getTypeOutputInfo(type, &output, &is_varlena);
	return func_volatile(output) == PROVOLATILE_IMMUTABLE;
}

static void
require_plain(Oid type, Oid collation)
{
	if (!has_equal_images(type, collation))
		topk_refuse_type(type);
	if (!has_fixed_text(type))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("type %s is not supported for topk keys",
					   format_type_be(type)),
				errdetail("Its text can depend on the session's settings."),
				errhint("Cast the key to another type, such as oid or text."));
}

static void
describe_scalar(const topk_codec *codec, StringInfo kind)
{
	appendStringInfoString(kind, ((const scalar_codec *) codec)->kind);
}

static const scalar_codec *
find_special(Oid type)
{
	for (size_t i = 0; i < lengthof(special_types); i++)
		if (special_types[i].codec.type == type)
			return &special_types[i];
	return nullptr;
}

bool
topk_is_scalar_key_type(Oid type, Oid collation)
{
	return find_special(type) || type_is_enum(type) ||
		   (has_equal_images(type, collation) && has_fixed_text(type));
}

static scalar_codec
choose_codec(Oid type, Form_pg_type form, Oid collation)
{
	if (find_special(type))
		return *find_special(type);
	if (form->typtype == TYPTYPE_ENUM)
		return (scalar_codec){{.type = type}, TOPK_ENUM_KIND};
	require_plain(type, collation);
	return (scalar_codec){{.type = type}};
}

topk_codec *
topk_scalar_codec(Oid type, Oid collation)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", type);

	Form_pg_type form = (Form_pg_type) GETSTRUCT(tuple);
	scalar_codec *scalar = palloc(sizeof(*scalar));
	topk_codec *codec = &scalar->codec;

	*scalar = choose_codec(type, form, collation);
	if (!scalar->kind)
		scalar->kind = topk_kind_of_type_name(NameStr(form->typname));
	codec->describe = describe_scalar;
	codec->length = form->typlen;
	codec->by_value = form->typbyval;
	codec->layout = codec->count		? TOPK_LAYOUT_COMPUTED
					: codec->by_value	? TOPK_LAYOUT_INTEGER
					: codec->length > 0 ? TOPK_LAYOUT_FIXED
										: TOPK_LAYOUT_VARLENA;
	if (!codec->print)
	{
		codec->print = print_by_output_function;
		fmgr_info(form->typoutput, &scalar->output);
	}
	ReleaseSysCache(tuple);
	return codec;
}
