/*
 * The state of an aggregate: a builder, and what SQL needs beside it. All the
 * aggregates and the page scan share it.
 *
 * A state either counts rows or merges sketches. A partial state travels as a
 * frame with its keys printed. So combining is always a merge, whatever the
 * aggregate and the type of its keys.
 */
#ifndef TOPK_PG_STATE_H
#define TOPK_PG_STATE_H

#include "pg/keys/codec.h"
#include "pg/state/budget.h"
#include "pg/state/sizing.h"

/* Kept small, as there can be one for each of millions of groups. */
typedef struct topk_state
{
	topk_builder builder;
	double sizing; /* the n, epsilon or slots given; 0 in topk_union_agg */
	topk_codec *codec;
	topk_account *account; /* nullptr unless the aggregation is hashed */
} topk_state;

/* What deserialization hands to the combine function, within the same row. */
typedef struct topk_partial
{
	double sizing;
	topk_view view;
} topk_partial;

/* What a call stands for when it leaves out its n, or its weight. */
#define TOPK_DEFAULT_SIZING ((NullableDatum) {Float8GetDatum(TOPK_DEFAULT_N)})
#define TOPK_UNIT_WEIGHT ((NullableDatum) {Int64GetDatum(1)})

/* A row whose weight comes to 0 is skipped, before its sizing is checked. */
TOPK_INLINE uint64
topk_row_weight(bool key_is_null, NullableDatum weight)
{
	if (key_is_null || weight.isnull)
		return 0;
	if (unlikely(DatumGetInt64(weight.value) < 0))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("weight must not be negative"));
	return DatumGetInt64(weight.value);
}

/* The argument of topk_space_saving_agg, or of topk_agg, as a number. */
TOPK_INLINE double
topk_sizing_of(Datum argument, bool is_slots)
{
	return is_slots ? DatumGetInt32(argument) : DatumGetFloat8(argument);
}

TOPK_INLINE bool
topk_has_sizing(const topk_state *state, NullableDatum sizing, bool is_slots)
{
	return !sizing.isnull &&
		   topk_sizing_of(sizing.value, is_slots) == state->sizing;
}

/*
 * Checks a row's n, epsilon or slots, and returns the state to count it in. If
 * that is nullptr, this makes one in the current memory context, with no
 * account.
 */
extern topk_state *topk_state_for_row(topk_state *state, NullableDatum sizing,
									  bool is_slots, topk_codec *codec);

/* Makes one that can merge this sketch or partial state, and others like it. */
extern topk_state *topk_state_for_partial(const topk_partial *partial);

extern void topk_state_add(topk_state *state, Datum key, uint64 weight);

/* For a key in its counted form that topk_builder_try_add() did not take. */
extern void topk_state_add_slowly(topk_state *state, topk_bytes key,
								  uint64 weight);

/* Takes keys in their counted form. The state must have no account. */
extern void topk_state_add_many(topk_state *state, topk_row *rows, size_t count,
								topk_bytes ahead);

extern void topk_state_merge(topk_state *state, const topk_partial *partial);

/* These two leave the state usable: a window goes on with it. */
extern topk_bytes topk_state_to_frame(topk_state *state);
extern Datum topk_state_to_partial(topk_state *state);

extern topk_partial topk_read_partial(Datum serialized);

#endif
