/*
 * Byte strings, and little-endian integers at any alignment.
 */
#ifndef TOPK_BYTES_H
#define TOPK_BYTES_H

#include <string.h>

#include "sketch/base/host.h"

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define TOPK_LITTLE_32(value) (value)
#define TOPK_LITTLE_64(value) (value)
#else
#define TOPK_LITTLE_32(value) __builtin_bswap32(value)
#define TOPK_LITTLE_64(value) __builtin_bswap64(value)
#endif

/* Borrowed bytes; data is never nullptr. */
typedef struct topk_bytes
{
	const uint8_t *data;
	size_t length;
} topk_bytes;

#define TOPK_NO_BYTES ((topk_bytes) {(const uint8_t *) "", 0})

TOPK_INLINE uint32_t
topk_load_32(const uint8_t *at)
{
	uint32_t value;

	memcpy(&value, at, sizeof(value));
	return TOPK_LITTLE_32(value);
}

TOPK_INLINE uint64_t
topk_load_64(const uint8_t *at)
{
	uint64_t value;

	memcpy(&value, at, sizeof(value));
	return TOPK_LITTLE_64(value);
}

TOPK_INLINE void
topk_store_32(uint8_t *at, uint32_t value)
{
	value = TOPK_LITTLE_32(value);
	memcpy(at, &value, sizeof(value));
}

TOPK_INLINE void
topk_store_64(uint8_t *at, uint64_t value)
{
	value = TOPK_LITTLE_64(value);
	memcpy(at, &value, sizeof(value));
}

/*
 * memcmp(), memcpy() and hash functions branch on the length of their input.
 * Keys vary in length, so those branches are often mispredicted. We avoid them
 * for "middling" keys, of 8 to 48 bytes. Such a key is read as six words: a
 * pair at its start, a pair in the middle and a pair at its end. The words
 * overlap as much as they need to, and together they cover every byte.
 */
constexpr int TOPK_COVER_WORDS = 6;

#define TOPK_FOR_EACH_WORD()                                                   \
	_Pragma("GCC unroll 6") for (size_t word = 0; word < TOPK_COVER_WORDS;     \
								 word++)

TOPK_INLINE bool
topk_is_middling(size_t length)
{
	return __builtin_expect(length - 8 <= 8 * (TOPK_COVER_WORDS - 1), 1);
}

TOPK_INLINE size_t
topk_cover_offset(size_t length, size_t word)
{
	size_t last_word = length - 8;
	size_t step = last_word < 8 ? last_word : 8;
	size_t last_pair = last_word - step;
	size_t pairs[] = {0, last_pair / 2, last_pair};

	return pairs[word / 2] + word % 2 * step;
}

/*
 * A key of under 8 bytes as one little-endian word, again with no branch. We
 * read its first, middle and last bytes, and its first and last four. A key
 * that is too short for a read has it made from a block of zeros instead.
 */
TOPK_INLINE uint64_t
topk_short_word(topk_bytes key)
{
	static const uint8_t zeros[4];
	const uint8_t *sources[] = {zeros, key.data};
	const uint8_t *bytes = sources[key.length >= 1];
	const uint8_t *halves = sources[key.length >= 4];
	size_t middle = key.length / 2;
	size_t last = key.length - (key.length >= 1);
	size_t last_half = key.length & 3 & -(key.length >= 4);

	return bytes[0] | (uint64_t) bytes[middle] << 8 * middle |
		   (uint64_t) bytes[last] << 8 * last | topk_load_32(halves) |
		   (uint64_t) topk_load_32(halves + last_half) << 8 * last_half;
}

TOPK_INLINE bool
topk_bytes_equal(topk_bytes a, topk_bytes b)
{
	uint64_t difference = 0;

	if (a.length != b.length)
		return false;
	if (!topk_is_middling(a.length))
		return a.length < 8 ? topk_short_word(a) == topk_short_word(b)
							: memcmp(a.data, b.data, a.length) == 0;
	TOPK_FOR_EACH_WORD ()
		difference |= topk_load_64(a.data + topk_cover_offset(a.length, word)) ^
					  topk_load_64(b.data + topk_cover_offset(a.length, word));
	return difference == 0;
}

TOPK_INLINE void
topk_bytes_copy(uint8_t *to, topk_bytes from)
{
	if (!topk_is_middling(from.length))
	{
		memcpy(to, from.data, from.length);
		return;
	}
	TOPK_FOR_EACH_WORD ()
		topk_store_64(
			to + topk_cover_offset(from.length, word),
			topk_load_64(from.data + topk_cover_offset(from.length, word)));
}

/* topk_bytes_copy_padded() writes this many bytes, even for a shorter key. */
constexpr int TOPK_COPY_PADDING = 8;

TOPK_INLINE void
topk_bytes_copy_padded(uint8_t *to, topk_bytes from)
{
	if (from.length < 8)
		topk_store_64(to, topk_short_word(from));
	else
		topk_bytes_copy(to, from);
}

/* Unsigned byte order, with a prefix before the longer string. */
TOPK_INLINE bool
topk_bytes_precede(topk_bytes a, topk_bytes b)
{
	size_t shared = a.length < b.length ? a.length : b.length;
	int order = memcmp(a.data, b.data, shared);

	return order != 0 ? order < 0 : a.length < b.length;
}

TOPK_INLINE uint64_t
topk_min(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

TOPK_INLINE uint64_t
topk_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

constexpr int TOPK_CACHE_LINE_BYTES = 64;

/* Starts loading the first bytes of some memory, and takes them off it. */
TOPK_INLINE void
topk_prefetch_some(topk_bytes *memory, size_t bytes)
{
	bytes = topk_min(bytes, memory->length);
	for (size_t at = 0; at < bytes; at += TOPK_CACHE_LINE_BYTES)
		__builtin_prefetch(memory->data + at);
	memory->data += bytes;
	memory->length -= bytes;
}

/* The number of bits that it takes to write a value above 0. */
TOPK_INLINE unsigned
topk_bits_needed(uint64_t value)
{
	return 64 - (unsigned) __builtin_clzll(value);
}

#endif
