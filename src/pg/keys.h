/*
 * Between SQL values and key bytes.
 *
 * A sketch stores bytea as it is, text as UTF-8, and bigint, uuid and inet as
 * they print. The aggregates count those three in binary, which is one-to-one
 * with the printed form, and print only the keys that survive.
 */
#ifndef TOPK_PG_KEYS_H
#define TOPK_PG_KEYS_H

#include "fmgr.h"
#include "utils/inet.h"
#include "utils/uuid.h"

#include "pg/varlena.h"
#include "sketch/format/draft.h"

typedef enum topk_key_type
{
	TOPK_KEY_TEXT,
	TOPK_KEY_BYTEA,
	TOPK_KEY_BIGINT,
	TOPK_KEY_UUID,
	TOPK_KEY_INET
} topk_key_type;

/* Makes name_text(), name_bytea() and so on from body(fcinfo, key type). */
#define TOPK_KEYED_FUNCTIONS(name, body)                                       \
	TOPK_KEYED_FUNCTION(name##_text, body, TOPK_KEY_TEXT);                     \
	TOPK_KEYED_FUNCTION(name##_bytea, body, TOPK_KEY_BYTEA);                   \
	TOPK_KEYED_FUNCTION(name##_bigint, body, TOPK_KEY_BIGINT);                 \
	TOPK_KEYED_FUNCTION(name##_uuid, body, TOPK_KEY_UUID);                     \
	TOPK_KEYED_FUNCTION(name##_inet, body, TOPK_KEY_INET)

#define TOPK_KEYED_FUNCTION(name, body, type)                                  \
	PG_FUNCTION_INFO_V1(name);                                                 \
	Datum name(PG_FUNCTION_ARGS)                                               \
	{                                                                          \
		return body(fcinfo, type);                                             \
	}                                                                          \
	extern int no_such_variable

/* Refuses a collation under which equal keys could differ in their bytes. */
extern void topk_check_collation(FunctionCallInfo fcinfo);

/* Whether the database's text has to be converted to and from UTF-8. */
extern bool topk_text_is_converted(void);
extern topk_bytes topk_text_to_utf8(topk_bytes server_text);

/* A key argument, as a sketch stores it. */
extern topk_bytes topk_key_argument(FunctionCallInfo fcinfo, int argument,
									topk_key_type type);

/* Prints a counted key. The context is its topk_key_type. */
extern topk_bytes topk_print_key(const void *type, topk_bytes counted);

/* The least that printing lengthens a key of this type by. */
extern int topk_key_growth(topk_key_type type);

extern Datum topk_key_as_text(topk_bytes key);

TOPK_INLINE bool
topk_key_is_toasted(Datum datum, topk_key_type type)
{
	return type != TOPK_KEY_BIGINT && type != TOPK_KEY_UUID &&
		   topk_is_toasted(datum);
}

/* A key in its counted form, but for encoding. It can point at *datum. */
TOPK_INLINE topk_bytes
topk_key_counted(const Datum *datum, topk_key_type type)
{
	const void *fixed = type == TOPK_KEY_BIGINT && FLOAT8PASSBYVAL
							? (const void *) datum
							: DatumGetPointer(*datum);

	if (type == TOPK_KEY_BIGINT)
		return (topk_bytes){fixed, sizeof(int64)};
	if (type == TOPK_KEY_UUID)
		return (topk_bytes){fixed, UUID_LEN};

	/* An inet's data is its family, its mask's length and its address. */
	return topk_varlena_bytes(*datum);
}

#endif
