/*
 * The one model behind both algorithms.
 *
 * A sketch has a total, an error, and entries of a key and a stored count. A
 * held key's true count is at most stored + error; any other key's is at most
 * error. Every operation keeps the invariant
 *
 *		sum(stored) + width * error <= total
 *
 * so the error never passes total / width, and epsilon is 1 / width.
 */
#ifndef TOPK_MODEL_H
#define TOPK_MODEL_H

#include "bytes.h"

#define TOPK_MIN_CAPACITY 4
#define TOPK_MAX_CAPACITY (1 << 24)
#define TOPK_MAX_TOTAL ((uint64_t) INT64_MAX)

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
	uint64_t stored;
	uint64_t lower; /* equal to stored, except under Space-Saving */
} topk_entry;

typedef struct topk_range
{
	uint64_t lower;
	uint64_t upper;
} topk_range;

/* The most keys that the sketch holds. */
static inline uint32_t
topk_key_limit(const topk_facts *facts)
{
	return facts->algorithm == TOPK_SPACE_SAVING ? facts->capacity
												 : facts->capacity / 4 * 3;
}

/* The fewest entries that pay for each unit of error. */
static inline uint32_t
topk_width(const topk_facts *facts)
{
	uint32_t limit = topk_key_limit(facts);

	return facts->algorithm == TOPK_SPACE_SAVING ? limit : (limit + 2) / 2;
}

static inline double
topk_epsilon_of(const topk_facts *facts)
{
	return 1.0 / topk_width(facts);
}

static inline bool
topk_facts_mergeable(const topk_facts *a, const topk_facts *b)
{
	return a->algorithm == b->algorithm && a->capacity == b->capacity;
}

/* The order of every frame and list. */
static inline bool
topk_entry_precedes(const topk_entry *a, const topk_entry *b)
{
	return a->stored != b->stored ? a->stored > b->stored
								  : topk_bytes_precede(a->key, b->key);
}

extern bool topk_capacity_valid(topk_algorithm algorithm, int64_t capacity);

/* The smallest capacity that meets an epsilon, or 0 where none does. */
extern uint32_t topk_capacity_for(topk_algorithm algorithm, double epsilon);

/* The most that stored counts may sum to; false if even 0 is too much. */
extern bool topk_stored_allowance(const topk_facts *facts, uint64_t *allowance);

#endif
