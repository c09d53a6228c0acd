/*
 * What a sketch is, under every algorithm. Start reading here.
 *
 * A sketch has a total (the sum of all weights counted), an error, and a
 * limited number of entries. A key that has no entry has a true count of at
 * most the error. An entry holds a key and its "excess": how far the upper
 * bound on its true count lies above the error.
 *
 * To make room, a sketch is "cut": some amount is taken from every excess and
 * added to the error, and keys whose excess has run out are dropped. The upper
 * bound of a key that stays does not change.
 *
 * Each algorithm has a "divisor", and cuts only when at least that many entries
 * can give up the whole amount. So every operation keeps the invariant
 *
 *		sum(excess) + divisor * error <= total
 *
 * and the error never passes total / divisor. Epsilon is 1 / divisor.
 */
#ifndef TOPK_MODEL_H
#define TOPK_MODEL_H

#include "sketch/base/bytes.h"

constexpr int TOPK_MIN_CAPACITY = 4;
constexpr int TOPK_MAX_CAPACITY = 1 << 24;
constexpr uint64_t TOPK_MAX_TOTAL = INT64_MAX;

/* A sketch for lists of up to n keys has this many slots for each. */
constexpr int TOPK_SLOTS_PER_LISTED_KEY = 10;
constexpr int TOPK_DEFAULT_N = 100;
constexpr int TOPK_MAX_N = 100'000;

typedef enum topk_algorithm
{
	TOPK_FREQUENT_ITEMS,
	TOPK_SPACE_SAVING
} topk_algorithm;

typedef struct topk_facts
{
	topk_algorithm algorithm;
	uint32_t capacity; /* for Space-Saving, its slots */
	uint64_t total;
	uint64_t error;
} topk_facts;

typedef struct topk_entry
{
	topk_bytes key;
	uint64_t excess;
	uint64_t lower; /* equal to the excess, except under Space-Saving */
} topk_entry;

/* Bounds on a true count. */
typedef struct topk_range
{
	uint64_t lower;
	uint64_t upper;
} topk_range;

/* Turns each key into another. */
typedef struct topk_key_map
{
	topk_bytes (*apply)(const void *context, topk_bytes key);
	const void *context;
} topk_key_map;

/*
 * A sketch's "kind" is a short text that names the type of its keys. The core
 * only carries it along. A sketch of text has the empty kind, which gives way
 * to any other in a union. Two different kinds make the mixed one.
 */
#define TOPK_MIXED_KIND ((topk_bytes) {(const uint8_t *) "*", 1})

static inline topk_bytes
topk_kind_union(topk_bytes a, topk_bytes b)
{
	if (a.length == 0)
		return b;
	return b.length == 0 || topk_bytes_equal(a, b) ? a : TOPK_MIXED_KIND;
}

/* The most keys that the sketch holds. */
static inline uint32_t
topk_key_limit(const topk_facts *facts)
{
	return facts->algorithm == TOPK_SPACE_SAVING ? facts->capacity
												 : facts->capacity / 4 * 3;
}

/* Raising the error by 1 takes 1 from the excess of at least this many keys. */
static inline uint32_t
topk_divisor(const topk_facts *facts)
{
	uint32_t limit = topk_key_limit(facts);

	return facts->algorithm == TOPK_SPACE_SAVING ? limit : (limit + 2) / 2;
}

static inline double
topk_epsilon_of(const topk_facts *facts)
{
	return 1.0 / topk_divisor(facts);
}

static inline bool
topk_can_merge(const topk_facts *a, const topk_facts *b)
{
	return a->algorithm == b->algorithm && a->capacity == b->capacity;
}

/*
 * The bounds of a key that is held, or with a nullptr entry, of any other key.
 */
static inline topk_range
topk_range_of(const topk_facts *facts, const topk_entry *entry)
{
	return (topk_range) {entry ? entry->lower : 0,
						 (entry ? entry->excess : 0) + facts->error};
}

/* A key that is held has been seen, so its lower bound is above 0. */
static inline bool
topk_is_held(topk_range bounds)
{
	return bounds.lower > 0;
}

/* The order of a frame. Lists have their own: see ranking.h. */
static inline bool
topk_entry_precedes(const topk_entry *a, const topk_entry *b)
{
	return a->excess != b->excess ? a->excess > b->excess
								  : topk_bytes_precede(a->key, b->key);
}

extern bool topk_capacity_valid(topk_algorithm algorithm, int64_t capacity);

/* The smallest capacity that meets an epsilon, or 0 where none does. */
extern uint32_t topk_capacity_for(topk_algorithm algorithm, double epsilon);

/*
 * Finds the most that the excesses may sum to under the invariant. Returns
 * false if the error alone breaks it.
 */
extern bool topk_excess_allowance(const topk_facts *facts, uint64_t *allowance);

#endif
