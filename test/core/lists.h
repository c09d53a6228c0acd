/* Checking a frame's list against the true counts. */
#ifndef TEST_LISTS_H
#define TEST_LISTS_H

#include "core/frames.h"

typedef struct truth
{
	const uint64_t *counts; /* by the number of the key */
	uint32_t keys;
	uint32_t (*number_of)(topk_bytes key);
} truth;

/* The three promises. `anonymous` is the weight of forgotten rows. */
extern void check_promises(topk_bytes frame, truth exact, uint64_t anonymous);

/*
 * The order and the guarantees of a list of n, however much of the frame is
 * read.
 */
extern void check_list(topk_bytes frame, truth exact, uint32_t n);

#endif
