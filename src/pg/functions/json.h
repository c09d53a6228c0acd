/* Building jsonb as a tree of values. */
#ifndef TOPK_PG_JSON_H
#define TOPK_PG_JSON_H

#include "utils/jsonb.h"
#include "utils/numeric.h"

/* Makes an object from an array of pairs, which it copies. */
extern JsonbValue topk_json_object(const JsonbPair *given, int count);

static inline JsonbValue
topk_json_string(const char *string, size_t length)
{
	return (JsonbValue) {
		.type = jbvString,
		.val.string = {(int) length, unconstify(char *, string)}};
}

static inline JsonbValue
topk_json_integer(int64 number)
{
	return (JsonbValue) {.type = jbvNumeric,
						 .val.numeric = int64_to_numeric(number)};
}

static inline JsonbPair
topk_json_pair(const char *name, JsonbValue value)
{
	return (JsonbPair) {.key = topk_json_string(name, strlen(name)),
						.value = value};
}

#endif
