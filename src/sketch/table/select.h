/* Order statistics: exact, and linear at worst. */
#ifndef TOPK_SELECT_H
#define TOPK_SELECT_H

#include "sketch/base/bytes.h"

/* Numbers that lie at equal steps, such as one field of an array of structs. */
typedef struct topk_numbers
{
	const uint64_t *first;
	size_t step_bytes;
	uint32_t count;
} topk_numbers;

/*
 * The number that would stand at a rank, from 0, in ascending order. None of
 * them may be below `lowest`.
 */
extern uint64_t topk_select(topk_numbers numbers, uint32_t rank,
							uint64_t lowest);

#endif
