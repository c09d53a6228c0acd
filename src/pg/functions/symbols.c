/*
 * The script of version 1.0.0 binds each function that takes a key to one C
 * symbol for each key type. Every installation runs that script, and a database
 * that has not been updated yet calls these. So they must stay.
 */
#include "postgres.h"

#include "fmgr.h"

#define ALIAS(name, target)                                                    \
	PG_FUNCTION_INFO_V1(name);                                                 \
	Datum name(PG_FUNCTION_ARGS)                                               \
	{                                                                          \
		return target(fcinfo);                                                 \
	}

#define ALIAS_EACH_TYPE(name, target)                                          \
	extern PGDLLEXPORT Datum target(PG_FUNCTION_ARGS);                         \
	ALIAS(name##_text, target)                                                 \
	ALIAS(name##_bytea, target)                                                \
	ALIAS(name##_bigint, target)                                               \
	ALIAS(name##_uuid, target)                                                 \
	ALIAS(name##_inet, target)                                                 \
	extern int no_such_variable

ALIAS_EACH_TYPE(topk_agg_step, topk_step);
ALIAS_EACH_TYPE(topk_space_saving_agg_step, topk_space_saving_step);
ALIAS_EACH_TYPE(topk_add, topk_add);
ALIAS_EACH_TYPE(topk_forget, topk_forget);
ALIAS_EACH_TYPE(topk_count, topk_count);
ALIAS_EACH_TYPE(topk_bounds, topk_bounds);
