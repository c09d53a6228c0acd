/* The hashes that place keys in a table. */
#ifndef TOPK_HASH_H
#define TOPK_HASH_H

/* xxHash's forced inlining fails under -Og. We flatten its callers instead. */
#define XXH_NO_INLINE_HINTS 1
#define XXH_INLINE_ALL
#include <xxhash.h>

#if XXH_VERSION_NUMBER < 800
#error "topk needs xxHash 0.8.0 or later"
#endif

#include "sketch/base/bytes.h"

/* Any odd number with well-mixed bits would do. */
constexpr uint32_t TOPK_LENGTH_MIXER = 0x6c8e9cf5;

/* A key of under 8 bytes leaves this byte of its word free for its length. */
constexpr uint64_t TOPK_TOP_BYTE = (uint64_t) 1 << 56;

/*
 * No result depends on the first two, which are under the host's secret. The
 * fixed hash is the same in every process and on every machine.
 */
typedef enum topk_hashing : uint8_t
{
	TOPK_HASH_FAST,	  /* XXH3 */
	TOPK_HASH_STRONG, /* SipHash */
	TOPK_HASH_FIXED	  /* XXH3, under a secret that anyone can know */
} topk_hashing;

/* The secret to give XXH3, or nullptr for SipHash. */
extern const uint8_t *topk_hash_secret(topk_hashing hashing);

/* SipHash-1-3, by Aumasson and Bernstein. */
extern uint64_t topk_siphash(const uint64_t secret[2], topk_bytes input);

/* The cases that topk_hash_key() does not inline. */
extern uint32_t topk_hash_other(const uint8_t *fast_secret, topk_bytes key);

/* topk_hash_key() as a call, for where that is seldom needed. */
extern uint32_t topk_hash_slowly(topk_hashing hashing, topk_bytes key);

/* These two are flattened, so that XXH3 is compiled for just one length. */
[[gnu::flatten]] static inline uint32_t
topk_hash_word(const uint8_t *fast_secret, uint64_t word)
{
	word = TOPK_LITTLE_64(word);
	return XXH3_64bits_withSecret(&word, sizeof(uint64_t), fast_secret,
								  TOPK_FAST_SECRET_BYTES);
}

[[gnu::flatten]] static inline uint32_t
topk_hash_middling(const uint8_t *fast_secret, topk_bytes key)
{
	uint64_t cover[TOPK_COVER_WORDS];

	TOPK_FOR_EACH_WORD ()
		memcpy(&cover[word], key.data + topk_cover_offset(key.length, word),
			   sizeof(*cover));

	/* Keys of different lengths can be covered by the same six words. */
	return XXH3_64bits_withSecret(cover, sizeof(cover), fast_secret,
								  TOPK_FAST_SECRET_BYTES) +
		   key.length * TOPK_LENGTH_MIXER;
}

/* Hashes under a secret from topk_hash_secret(). */
TOPK_INLINE uint32_t
topk_hash_key(const uint8_t *fast_secret, topk_bytes key)
{
	if (fast_secret && key.length == sizeof(uint64_t))
		return topk_hash_word(fast_secret, topk_load_64(key.data));
	if (fast_secret && key.length < sizeof(uint64_t))
		return topk_hash_word(fast_secret, topk_short_word(key) |
											   key.length * TOPK_TOP_BYTE);
	if (fast_secret && topk_is_middling(key.length))
		return topk_hash_middling(fast_secret, key);
	return topk_hash_other(fast_secret, key);
}

#endif
