/*
 * A set of keys in a fixed amount of memory, with a bit for each hash. It can
 * hold keys that were never put in, but all rows of a key get the same answer,
 * in every process.
 */
#ifndef TOPK_SCAN_KEY_SET_H
#define TOPK_SCAN_KEY_SET_H

#include "sketch/table/hash.h"

constexpr int TOPK_KEY_SET_BYTES = 1 << 16;

typedef struct topk_key_set
{
	uint8 bits[TOPK_KEY_SET_BYTES];
} topk_key_set;

static inline void
topk_key_set_add(topk_key_set *set, topk_bytes key)
{
	uint32 hash = topk_hash_slowly(TOPK_HASH_FIXED, key);

	set->bits[hash / 8 % TOPK_KEY_SET_BYTES] |= 1 << hash % 8;
}

/* Takes the secret of TOPK_HASH_FIXED. */
TOPK_INLINE bool
topk_key_set_has(const topk_key_set *set, const uint8 *secret, topk_bytes key)
{
	uint32 hash = topk_hash_key(secret, key);

	return set->bits[hash / 8 % TOPK_KEY_SET_BYTES] >> hash % 8 & 1;
}

#endif
