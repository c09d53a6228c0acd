/* The key argument of an aggregate. */
#ifndef TOPK_PG_AGGREGATE_KEYS_H
#define TOPK_PG_AGGREGATE_KEYS_H

#include "pg/keys/codec.h"

/* For an aggregate's transition function. It lasts as long as the state. */
extern topk_codec *topk_aggregate_codec(FunctionCallInfo fcinfo,
										MemoryContext state_context);

#endif
