/* What the tests, the fuzz targets and the accuracy benchmark share. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include <stdio.h>
#include <stdlib.h>

#include "sketch/base/bytes.h"
#include "sketch/base/status.h"

/* Neither may be called while a table lives. */
extern void host_choose_secret(uint64_t seed);

/* Zeroes XXH3's secret, so that keys which collide under it can be made. */
extern void host_leak_fast_secret(void);

/* The steps of work that the core has reported so far. */
extern uint64_t host_work;

/* How many times a table has moved to SipHash. */
extern uint64_t host_collisions;

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Unlike assert(), it cannot be compiled out. */
#define REQUIRE(condition) TOPK_ASSERT(condition)
#define SUCCEEDS(status) REQUIRE(!topk_failed(status))

/* Whether a call breaks one of the core's assertions. */
extern bool host_catches_failure(void (*call)(void *), void *argument);

/* SplitMix64. */
static inline uint64_t
random_next(uint64_t *state)
{
	uint64_t mixed = *state += 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
	return mixed ^ mixed >> 31;
}

static inline uint64_t
random_below(uint64_t *state, uint64_t bound)
{
	return random_next(state) % bound;
}

#endif
