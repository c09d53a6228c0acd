/* What the tests, the fuzz targets and the accuracy benchmark share. */
#ifndef TEST_HOST_H
#define TEST_HOST_H

#include <stdio.h>
#include <stdlib.h>

#include "sketch/bytes.h"

/* Neither may be called while a table lives. */
extern void host_choose_secret(uint64_t seed);

/* Zeroes XXH3's secret, so that keys which collide under it can be made. */
extern void host_leak_fast_secret(void);

/* Unlike assert(), it cannot be compiled out. */
#define REQUIRE(condition)                                                     \
	((condition) ? (void) 0 : host_fail(#condition, __FILE__, __LINE__))

static inline _Noreturn void
host_fail(const char *condition, const char *file, int line)
{
	fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
	abort();
}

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
