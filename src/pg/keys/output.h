/* Keys on their way out: from their printed form to a datum of some type. */
#ifndef TOPK_PG_OUTPUT_H
#define TOPK_PG_OUTPUT_H

#include "fmgr.h"

#include "pg/keys/reader.h"

typedef struct topk_key_output
{
	Oid type;
	Oid base_type;
	FmgrInfo input; /* only for types other than text and bytea */
	Oid input_parameter;
	topk_reader *checker; /* nullptr if all sessions read the type alike */
	int pinned;
} topk_key_output;

/* Reading keys takes a pair of calls around it. */
extern void topk_begin_output(topk_key_output *output, Oid type);
extern void topk_end_output(topk_key_output *output);

extern Datum topk_output_key(topk_key_output *output, topk_bytes key);

#endif
