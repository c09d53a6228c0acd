/*
 * A tally is a sketch at work: a counter table, with the total and the error.
 * The rules in this folder decide which keys it holds.
 *
 * A cut takes the same amount from every excess. So that this costs nothing, a
 * counter holds its excess plus a "floor", and a cut raises the floor instead.
 *
 * A cut raises the error by that amount too, yet the two cannot be one number.
 * Merging a sketch adds its error to ours and must leave each excess as it is,
 * so the floor stays. The floor also starts at 1, so that a key with no excess
 * does not look retired.
 *
 * A key's lower bound is its count less its "baseline". A row that finds its
 * key then raises both bounds with one addition. Baselines are kept modulo
 * 2^64. While the table has none, each is equal to the floor.
 *
 * Only the rules may read the fields of a tally.
 */
#ifndef TOPK_TALLY_H
#define TOPK_TALLY_H

#include "sketch/format/draft.h"
#include "sketch/table/table.h"

constexpr int TOPK_FIRST_FLOOR = TOPK_RETIRED + 1;

typedef enum topk_rule : uint8_t
{
	TOPK_RULE_FREQUENT_ITEMS,
	TOPK_RULE_SPACE_SAVING,
	TOPK_RULE_FILTERED /* its result is a Space-Saving sketch */
} topk_rule;

typedef struct topk_tally
{
	topk_table table;
	uint64_t total;
	uint64_t error;
	uint64_t floor;
	void *rule_state; /* one block that the rule may allocate, or nullptr */
	uint32_t capacity;
	topk_rule rule;
	uint8_t key_growth; /* the least that printing will lengthen a key by */
	uint8_t rows;		/* how many were counted, up to UINT8_MAX */
	bool weighted;		/* whether any weight was not 1 */
} topk_tally;

extern void topk_tally_init(topk_tally *tally, topk_rule rule,
							uint32_t capacity, uint8_t key_growth);
extern void topk_tally_free(topk_tally *tally);
extern void topk_tally_copy(topk_tally *to, const topk_tally *from);

/* See topk_builder_save(). */
extern size_t topk_tally_save(const topk_tally *tally, uint8_t *image);
extern void topk_tally_restore(topk_tally *tally, const uint8_t *image);

/* The memory that it has allocated. */
extern size_t topk_tally_bytes(const topk_tally *tally);

/* Unsorted and uncut. It borrows the keys until the tally next changes. */
extern topk_draft topk_tally_draft(const topk_tally *tally);

TOPK_INLINE topk_algorithm
topk_rule_algorithm(topk_rule rule)
{
	return rule == TOPK_RULE_FREQUENT_ITEMS ? TOPK_FREQUENT_ITEMS
											: TOPK_SPACE_SAVING;
}

/* The rule that can go on from a finished sketch. */
TOPK_INLINE topk_rule
topk_algorithm_rule(topk_algorithm algorithm)
{
	return algorithm == TOPK_FREQUENT_ITEMS ? TOPK_RULE_FREQUENT_ITEMS
											: TOPK_RULE_SPACE_SAVING;
}

TOPK_INLINE topk_facts
topk_tally_facts(const topk_tally *tally)
{
	return (topk_facts) {topk_rule_algorithm(tally->rule), tally->capacity,
						 tally->total, tally->error};
}

TOPK_INLINE uint32_t
topk_tally_key_limit(const topk_tally *tally)
{
	topk_facts facts = topk_tally_facts(tally);

	return topk_key_limit(&facts);
}

TOPK_INLINE uint32_t
topk_tally_size(const topk_tally *tally)
{
	return topk_table_size(&tally->table);
}

TOPK_INLINE unsigned
topk_tally_rows(const topk_tally *tally)
{
	return tally->rows;
}

/* The least that a frame of the keys held, and of some more, would take. */
TOPK_INLINE size_t
topk_tally_frame_bytes(const topk_tally *tally, size_t keys, size_t bytes)
{
	size_t entry_bytes = topk_entry_bytes(topk_rule_algorithm(tally->rule),
										  TOPK_NARROW_COUNT_BYTES) +
						 tally->key_growth;

	return TOPK_EMPTY_FRAME_BYTES +
		   (topk_tally_size(tally) + keys) * entry_bytes +
		   topk_table_key_bytes(&tally->table) + bytes;
}

/* Keys that the final cut would drop must not cause a refusal. */
TOPK_INLINE topk_status
topk_tally_check_size(const topk_tally *tally)
{
	bool too_large =
		topk_tally_frame_bytes(tally, 0, 0) > TOPK_MAX_FRAME_BYTES &&
		topk_tally_size(tally) <= topk_tally_key_limit(tally);

	return topk_status_of(too_large ? TOPK_TOO_LARGE : TOPK_OK);
}

/* The part of the error that came from its own cuts, and not with a frame. */
TOPK_INLINE uint64_t
topk_tally_own_error(const topk_tally *tally)
{
	return tally->floor - TOPK_FIRST_FLOOR;
}

TOPK_INLINE void
topk_tally_raise_floor(topk_tally *tally, uint64_t floor)
{
	tally->error += floor - tally->floor;
	tally->floor = floor;
}

#endif
