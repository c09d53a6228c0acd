/* The two keyed hashes that place keys. No stored byte depends on either. */
#ifndef TOPK_HASH_H
#define TOPK_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bytes.h"

/* SipHash-1-3, by Aumasson and Bernstein. */
extern uint64_t topk_siphash(const uint64_t secret[2], topk_bytes input);

/* The cases that topk_hash() does not inline. */
extern uint32_t topk_hash_other(const uint8_t *fast_secret, topk_bytes key);

/* These two are flattened, so that XXH3 is compiled for just one length. */
static inline __attribute__((flatten)) uint32_t
topk_hash_word(const uint8_t *fast_secret, const uint8_t *word)
{
	return XXH3_64bits_withSecret(word, sizeof(uint64_t), fast_secret,
								  TOPK_FAST_SECRET_BYTES);
}

static inline __attribute__((flatten)) uint32_t
topk_hash_middling(const uint8_t *fast_secret, topk_bytes key)
{
	uint64_t cover[TOPK_COVER_WORDS];

	TOPK_FOR_EACH_WORD ()
		cover[word] =
			topk_load_64(key.data + topk_cover_offset(key.length, word));

	/* Keys of different lengths can have the same cover. */
	return XXH3_64bits_withSecret(cover, sizeof(cover), fast_secret,
								  TOPK_FAST_SECRET_BYTES) +
		   key.length * XXH_PRIME32_1;
}

/* XXH3 under the fast secret, or SipHash where that is NULL. */
TOPK_INLINE uint32_t
topk_hash(const uint8_t *fast_secret, topk_bytes key)
{
	if (fast_secret && key.length == sizeof(uint64_t))
		return topk_hash_word(fast_secret, key.data);
	if (fast_secret && topk_is_middling(key.length))
		return topk_hash_middling(fast_secret, key);
	return topk_hash_other(fast_secret, key);
}

#endif
