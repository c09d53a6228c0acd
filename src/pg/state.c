/* Starting, feeding and finishing an aggregate's state. */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/errors.h"
#include "pg/state.h"

_Static_assert(sizeof(topk_state) <= 128, "state outgrew its size class");

static void
require_same_sizing(const topk_state *state, double sizing)
{
	if (sizing != state->sizing)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("n, epsilon or slots must be the same for all rows of a "
					   "group"));
}

topk_state *
topk_state_for_row(topk_state *state, NullableDatum sizing, bool is_slots,
				   topk_codec *codec)
{
	topk_shape shape =
		is_slots
			? (topk_shape){TOPK_RULE_SPACE_SAVING,
						   topk_capacity_argument(sizing, TOPK_SPACE_SAVING)}
			: topk_shape_argument(sizing, TOPK_FREQUENT_ITEMS);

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
topk_state_for_partial(topk_state *state, const topk_partial *partial)
{
	if (!state)
	{
		state = palloc(sizeof(*state));
		*state = (topk_state){.sizing = partial->sizing, .merges = true};
		topk_builder_init_like(&state->builder, &partial->view.header.facts);
	}
	require_same_sizing(state, partial->sizing);
	return state;
}

void
topk_state_add(topk_state *state, Datum key, uint64 weight)
{
	topk_word word;

	topk_check(topk_builder_add(
		&state->builder, topk_counted_key(state->codec, key, &word), weight));
}

static topk_bytes
kind_of(const topk_state *state)
{
	if (!state->merges)
		return topk_codec_kind(state->codec);
	return state->kind ? topk_varlena_bytes(PointerGetDatum(state->kind))
					   : TOPK_NO_BYTES;
}

/* A kind changes at most twice: from text to another, and from that to mixed.
 */
static void
merge_kind(topk_state *state, topk_bytes other)
{
	topk_bytes kind = topk_kind_union(kind_of(state), other);

	if (topk_bytes_equal(kind, kind_of(state)))
		return;

	MemoryContext previous =
		MemoryContextSwitchTo(GetMemoryChunkContext(state));

	state->kind = (bytea *) DatumGetPointer(topk_copy_to_varlena(kind));
	MemoryContextSwitchTo(previous);
}

void
topk_state_merge(topk_state *state, const topk_view *view)
{
	topk_facts facts = topk_builder_facts(&state->builder);

	merge_kind(state, view->kind);
	topk_check_about(topk_builder_merge(&state->builder, view), .facts = &facts,
					 .other_facts = &view->header.facts);
}

static Datum
finish(topk_state *state, bool partial)
{
	topk_builder *builder = &state->builder;
	topk_bytes sizing = {(const uint8 *) &state->sizing, sizeof(state->sizing)};
	topk_bytes kind = kind_of(state);
	topk_printer printer;
	const topk_key_map *map = state->merges ? NULL : &printer.map;
	topk_bytes result;

	if (map)
		topk_begin_printing(&printer, state->codec);
	topk_check(partial ? topk_builder_finish_partial(builder, map, kind, sizing,
													 &result)
					   : topk_builder_finish(builder, map, kind, &result));
	if (map)
		topk_end_printing(&printer);
	return topk_result_datum(result);
}

Datum
topk_state_to_sketch(topk_state *state)
{
	return finish(state, false);
}

Datum
topk_state_to_partial(topk_state *state)
{
	return finish(state, true);
}

/* Under Citus a partial state crosses the network, so it is checked. */
topk_partial
topk_read_partial(Datum serialized)
{
	topk_bytes bytes = topk_varlena_bytes(serialized);
	topk_partial partial = {0};
	size_t prefix = Min(sizeof(partial.sizing), bytes.length);

	memcpy(&partial.sizing, bytes.data, prefix);
	topk_check(topk_view_open_partial(
		&partial.view,
		(topk_bytes){bytes.data + prefix, bytes.length - prefix}));
	return partial;
}
