/* The key argument of a function, which is its second. */
#ifndef TOPK_PG_KEY_ARGUMENTS_H
#define TOPK_PG_KEY_ARGUMENTS_H

#include "pg/keys/codec.h"
#include "pg/value/search.h"

/* What a function keeps from call to call. It starts as zeros. */
typedef struct topk_key_input
{
	MemoryContext context; /* holds the codec */
	uint64 catalog_version;
	topk_codec *codec;
	topk_bytes kind; /* unless a value is needed to tell it */
	topk_last_reader reader;
} topk_key_input;

extern topk_key topk_key_argument(FunctionCallInfo fcinfo,
								  topk_key_input *input);

/* For an argument that is an array of keys. */
extern topk_key topk_key_element(FunctionCallInfo fcinfo, topk_key_input *input,
								 Oid type, Datum element);

#endif
