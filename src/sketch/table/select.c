/*
 * Radix selection: each pass counts the candidates into buckets and keeps the
 * bucket that holds the rank. Unlike quickselect it moves nothing, needs no
 * scratch copy and has no bad input.
 */
#include "sketch/table/select.h"

constexpr int MOST_DIGIT_BITS = 10;

TOPK_INLINE uint64_t
number_at(topk_numbers numbers, size_t i)
{
	return *(const uint64_t *) ((const char *) numbers.first +
								i * numbers.step_bytes);
}

/* Narrows [*low, *low + 2^bits) by one digit, and returns the bits left. */
static unsigned
narrow(topk_numbers numbers, uint64_t *low, unsigned bits, uint32_t *rank)
{
	/* More buckets than numbers would cost more to clear than they save. */
	unsigned digit_bits = topk_bits_needed(numbers.count);

	if (digit_bits > MOST_DIGIT_BITS)
		digit_bits = MOST_DIGIT_BITS;
	if (digit_bits > bits)
		digit_bits = bits;

	unsigned shift = bits - digit_bits;
	uint64_t outside = (uint64_t) 1 << digit_bits;
	uint32_t sizes[(1 << MOST_DIGIT_BITS) + 1];

	memset(sizes, 0, (outside + 1) * sizeof(*sizes));
	for (uint32_t i = 0; i < numbers.count; i++)
	{
		uint64_t digit = (number_at(numbers, i) - *low) >> shift;

		sizes[digit < outside ? digit : outside]++;
	}

	uint64_t digit = 0;

	while (*rank >= sizes[digit])
		*rank -= sizes[digit++];
	*low += digit << shift;
	return shift;
}

uint64_t
topk_select(topk_numbers numbers, uint32_t rank, uint64_t lowest)
{
	uint32_t at_lowest = 0;
	uint64_t spread = 0;

	for (uint32_t i = 0; i < numbers.count; i++)
	{
		uint64_t above = number_at(numbers, i) - lowest;

		at_lowest += above == 0;
		spread |= above;
	}

	/* Most purges end here: the bulk of the keys were seen once. */
	if (rank < at_lowest)
		return lowest;

	for (unsigned bits = topk_bits_needed(spread); bits > 0;)
	{
		topk_host_note_work(numbers.count);
		bits = narrow(numbers, &lowest, bits, &rank);
	}
	return lowest;
}
