/* Keys on their way in: the key arguments of aggregates and of functions. */
#ifndef TOPK_PG_INPUT_H
#define TOPK_PG_INPUT_H

#include "nodes/nodes.h"

#include "pg/keys/codec.h"

/* A key in its printed form. */
typedef struct topk_key
{
	topk_bytes printed;
	topk_bytes kind;
} topk_key;

/* What a function keeps between calls to read its key, which is argument 1. */
typedef struct topk_key_input
{
	topk_codec *codec;
	topk_bytes kind; /* unless a value is needed to tell it */
} topk_key_input;

/* How a key of one kind is to be found in a sketch of another. */
typedef enum topk_reading
{
	TOPK_AS_GIVEN,
	TOPK_AS_GIVEN_IF_HELD, /* and otherwise through topk_reread_key() */
	TOPK_REREAD,
	TOPK_UNRELATED
} topk_reading;

/* Makes a codec for the values of an expression, in the current context. */
extern topk_codec *topk_codec_for_expression(Node *key, Oid collation);

/* For an aggregate's transition function. It lasts as long as the state. */
extern topk_codec *topk_aggregate_codec(FunctionCallInfo fcinfo,
										MemoryContext state_context);

/* The input must start as zeros, and last as long as the FmgrInfo. */
extern topk_key topk_key_argument(FunctionCallInfo fcinfo,
								  topk_key_input *input);

extern topk_reading topk_choose_reading(topk_key key, topk_bytes sketch_kind);

/* Raises an error if the key is unrelated to the sketch's kind. */
extern topk_reading topk_require_reading(topk_key key, topk_bytes sketch_kind);

/* The key that this one is when its text is read as the sketch's kind. */
extern topk_key topk_reread_key(topk_key key, topk_bytes sketch_kind);

#endif
