/* Sizing, and the invariant as arithmetic that cannot overflow. */
#include <stdckdint.h>

#include "sketch/model.h"

bool
topk_capacity_valid(topk_algorithm algorithm, int64_t capacity)
{
	if (capacity < 1 || capacity > TOPK_MAX_CAPACITY)
		return false;
	return algorithm == TOPK_SPACE_SAVING ||
		   (capacity >= TOPK_MIN_CAPACITY && (capacity & (capacity - 1)) == 0);
}

uint32_t
topk_capacity_for(topk_algorithm algorithm, double epsilon)
{
	topk_facts facts = {.algorithm = algorithm, .capacity = TOPK_MAX_CAPACITY};

	if (!(epsilon >= topk_epsilon_of(&facts) && epsilon < 1))
		return 0;

	/* Rounding can leave 1 / epsilon just short, but never a slot too high. */
	bool by_slot = algorithm == TOPK_SPACE_SAVING;

	facts.capacity = by_slot ? (uint32_t) (1 / epsilon) : TOPK_MIN_CAPACITY;
	while (topk_epsilon_of(&facts) > epsilon)
		facts.capacity += by_slot ? 1 : facts.capacity;
	return facts.capacity;
}

bool
topk_excess_allowance(const topk_facts *facts, uint64_t *allowance)
{
	uint64_t paid;

	return !ckd_mul(&paid, facts->error, topk_divisor(facts)) &&
		   !ckd_sub(allowance, facts->total, paid);
}
