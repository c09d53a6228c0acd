/* SipHash is written out here because PostgreSQL, zlib and xxHash lack it. */
#include "sketch/table/hash.h"

TOPK_INLINE uint64_t
rotate(uint64_t value, unsigned bits)
{
	return value << bits | value >> (64 - bits);
}

TOPK_INLINE void
mix(uint64_t lanes[4])
{
	lanes[0] += lanes[1];
	lanes[2] += lanes[3];
	lanes[1] = rotate(lanes[1], 13) ^ lanes[0];
	lanes[3] = rotate(lanes[3], 16) ^ lanes[2];
	lanes[0] = rotate(lanes[0], 32) + lanes[3];
	lanes[2] += lanes[1];
	lanes[1] = rotate(lanes[1], 17) ^ lanes[2];
	lanes[3] = rotate(lanes[3], 21) ^ lanes[0];
	lanes[2] = rotate(lanes[2], 32);
}

TOPK_INLINE void
absorb(uint64_t lanes[4], uint64_t word)
{
	lanes[3] ^= word;
	mix(lanes);
	lanes[0] ^= word;
}

uint64_t
topk_siphash(const uint64_t secret[2], topk_bytes input)
{
	uint64_t lanes[4] = {
		secret[0] ^ 0x736f6d6570736575, secret[1] ^ 0x646f72616e646f6d,
		secret[0] ^ 0x6c7967656e657261, secret[1] ^ 0x7465646279746573};
	size_t whole = input.length - input.length % 8;
	uint8_t last[8] = {[7] = (uint8_t) input.length};

	for (size_t at = 0; at < whole; at += 8)
		absorb(lanes, topk_load_64(input.data + at));
	memcpy(last, input.data + whole, input.length - whole);
	absorb(lanes, topk_load_64(last));

	lanes[2] ^= 0xff;
	for (int round = 0; round < 3; round++)
		mix(lanes);
	return lanes[0] ^ lanes[1] ^ lanes[2] ^ lanes[3];
}

/* XXH3 asks only that a secret look random. */
static const uint8_t *
fixed_secret(void)
{
	static uint8_t secret[TOPK_FAST_SECRET_BYTES];
	static bool made = false;

	for (uint64_t at = 0; !made && at < sizeof(secret); at += 8)
		topk_store_64(secret + at,
					  topk_siphash((uint64_t[]){at, 0}, TOPK_NO_BYTES));
	made = true;
	return secret;
}

const uint8_t *
topk_hash_secret(topk_hashing hashing)
{
	if (hashing == TOPK_HASH_FIXED)
		return fixed_secret();
	return hashing == TOPK_HASH_FAST ? topk_host_secret()->fast : nullptr;
}

uint32_t
topk_hash_slowly(topk_hashing hashing, topk_bytes key)
{
	return topk_hash_key(topk_hash_secret(hashing), key);
}

[[gnu::flatten]] uint32_t
topk_hash_other(const uint8_t *fast_secret, topk_bytes key)
{
	if (TOPK_UNLIKELY(!fast_secret))
		return topk_siphash(topk_host_secret()->strong, key);
	return XXH3_64bits_withSecret(key.data, key.length, fast_secret,
								  TOPK_FAST_SECRET_BYTES);
}
