/* Starting, feeding and finishing an aggregate's state. */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/errors.h"
#include "pg/keys/spellings.h"
#include "pg/state/backlog.h"
#include "pg/state/state.h"

/* It is a natural slip to pass a weight as the second argument. */
#define WEIGHT_HINT "A weight comes third, as in topk_agg(key, 100, weight)."

static_assert(sizeof(topk_state) <= 128, "state outgrew its size class");

static void
require_same_sizing(const topk_state *state, double sizing)
{
	if (sizing != state->sizing)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("n, epsilon or slots must be the same for all rows of a "
					   "group"),
				errhint(WEIGHT_HINT));
}

topk_state *
topk_state_for_row(topk_state *state, NullableDatum sizing, bool is_slots,
				   topk_codec *codec)
{
	topk_shape shape =
		is_slots
			? (topk_shape){TOPK_RULE_SPACE_SAVING,
						   topk_capacity_argument(sizing, TOPK_SPACE_SAVING,
												  WEIGHT_HINT)}
			: topk_shape_argument(sizing, TOPK_FREQUENT_ITEMS, WEIGHT_HINT);

	if (!state)
	{
		state = palloc(sizeof(*state));
		*state = (topk_state){.sizing = topk_sizing_of(sizing.value, is_slots),
							  .codec = codec};
		topk_builder_init(&state->builder, shape.rule, shape.capacity,
						  codec->growth);
	}
	require_same_sizing(state, topk_sizing_of(sizing.value, is_slots));
	return state;
}

topk_state *
topk_state_for_partial(const topk_partial *partial)
{
	topk_state *state = palloc(sizeof(*state));

	*state =
		(topk_state){.sizing = partial->sizing,
					 .codec = topk_merging_codec(nullptr, partial->view.kind)};
	topk_builder_init_union(&state->builder, &partial->view.header.facts);
	return state;
}

static void
add_to_backlog(void *context, topk_bytes key, uint64_t weight)
{
	topk_account *account = context;

	topk_backlog_add_row(account->spool, &account->backlog, key, weight);
}

/* Returns false if the input has to go to the backlog instead. */
TOPK_INLINE bool
may_grow(topk_state *state, size_t input_bytes)
{
	if (!state->account)
		return true;
	if (topk_is_spilled(state->account))
		return false;
	state->account = topk_charge(state->account, &state->builder, input_bytes);
	if (!topk_is_spilled(state->account))
		return true;

	/* Counting the rows that wait could double the builder. */
	topk_builder_hand_back(&state->builder, add_to_backlog, state->account);
	return false;
}

void
topk_state_add_slowly(topk_state *state, topk_bytes key, uint64 weight)
{
	if (may_grow(state, key.length))
		topk_check(topk_builder_add(&state->builder, key, weight));
	else
		add_to_backlog(state->account, key, weight);
}

void
topk_state_add(topk_state *state, Datum key, uint64 weight)
{
	topk_word word;
	topk_bytes counted = topk_counted_key(state->codec, key, &word);

	if (!topk_builder_try_add(&state->builder, counted, weight))
		topk_state_add_slowly(state, counted, weight);
}

void
topk_state_add_many(topk_state *state, topk_row *rows, size_t count,
					topk_bytes ahead)
{
	TOPK_ASSERT(!state->account);
	if (count > 0)
		topk_check(topk_builder_add_many(&state->builder, rows, count, ahead));
}

static void
check_kind(topk_state *state, const topk_view *view)
{
	if (topk_has_only_kind(state->codec, view->kind))
		return;
	topk_check_merged_spellings(state->codec, view);
	if (topk_has_merged_kind(state->codec, view->kind))
		return;
	topk_check_new_kind(state->codec,
						topk_read_partial(topk_state_to_partial(state)).view,
						view->kind);

	MemoryContext previous =
		MemoryContextSwitchTo(GetMemoryChunkContext(state));

	state->codec = topk_merging_codec(state->codec, view->kind);
	MemoryContextSwitchTo(previous);
}

void
topk_state_merge(topk_state *state, const topk_partial *partial)
{
	topk_facts own = topk_builder_facts(&state->builder);
	const topk_facts *other = &partial->view.header.facts;

	require_same_sizing(state, partial->sizing);

	/* Checked here, since a frame may go to the backlog. */
	if (!topk_can_merge(&own, other))
		topk_check_about(topk_status_of(TOPK_MISMATCH), .facts = &own,
						 .other_facts = other);
	check_kind(state, &partial->view);
	if (may_grow(state, partial->view.header.frame_bytes))
		topk_check(topk_builder_merge(&state->builder, &partial->view));
	else
		topk_backlog_add(state->account->spool, &state->account->backlog,
						 TOPK_RECORD_FRAME, topk_view_frame(&partial->view), 0);
}

static topk_bytes
write_result(const topk_state *state, topk_builder *builder, bool partial)
{
	topk_bytes sizing = {(const uint8 *) &state->sizing, sizeof(state->sizing)};
	topk_bytes kind = topk_codec_kind(state->codec);
	topk_printer printer;
	const topk_key_map *map = topk_begin_printing(&printer, state->codec);
	topk_bytes result;

	topk_check(partial ? topk_builder_finish_partial(builder, map, kind, sizing,
													 &result)
					   : topk_builder_finish(builder, map, kind, &result));
	topk_end_printing(&printer);
	return result;
}

/* A backlog is replayed into a copy, so that the memory can be given back. */
static topk_bytes
finish(topk_state *state, bool partial)
{
	topk_builder copy;

	/* Finishing counts the rows that wait, and the state keeps that growth. */
	if (topk_builder_has_waiting_rows(&state->builder))
		may_grow(state, 0);
	if (!topk_is_spilled(state->account))
		return write_result(state, &state->builder, partial);
	topk_builder_copy(&copy, &state->builder);
	topk_spool_read(state->account->spool, &state->account->backlog,
					topk_backlog_replay, &copy);

	topk_bytes result = write_result(state, &copy, partial);

	topk_builder_free(&copy);
	return result;
}

topk_bytes
topk_state_to_frame(topk_state *state)
{
	return finish(state, false);
}

Datum
topk_state_to_partial(topk_state *state)
{
	return topk_result_datum(finish(state, true));
}

/* Under Citus a partial state crosses the network, so it is checked. */
topk_partial
topk_read_partial(Datum serialized)
{
	topk_bytes bytes = topk_varlena_bytes(serialized);
	topk_partial partial = {};
	size_t prefix = Min(sizeof(partial.sizing), bytes.length);

	memcpy(&partial.sizing, bytes.data, prefix);
	topk_check(topk_view_open_partial(
		&partial.view,
		(topk_bytes){bytes.data + prefix, bytes.length - prefix}));
	return partial;
}
