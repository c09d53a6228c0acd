/* The size of a sketch, as SQL gives it: an n, an epsilon or a capacity. */
#ifndef TOPK_PG_SIZING_H
#define TOPK_PG_SIZING_H

#include "sketch/builder.h"

/* What a call asks for: how to count, and how many keys to keep. */
typedef struct topk_shape
{
	topk_rule rule;
	uint32 capacity;
} topk_shape;

/*
 * These three raise an error for NULL and for a value out of range. The error
 * gives the hint, unless that is nullptr.
 */
extern uint32 topk_capacity_for_epsilon(NullableDatum argument,
										topk_algorithm algorithm,
										const char *hint);
extern uint32 topk_capacity_argument(NullableDatum argument,
									 topk_algorithm algorithm,
									 const char *hint);

/* A whole number is an n. A fraction is an epsilon, for the given algorithm. */
extern topk_shape topk_shape_argument(NullableDatum n_or_epsilon,
									  topk_algorithm algorithm,
									  const char *hint);

#endif
