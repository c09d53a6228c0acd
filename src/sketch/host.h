/*
 * What the core needs from the program around it. The extension, the tests
 * and the benchmark each link their own definitions.
 *
 * Allocation and the interrupt check may leave by longjmp. The host then
 * reclaims the memory and must not use the interrupted sketch again.
 */
#ifndef TOPK_HOST_H
#define TOPK_HOST_H

#include <stddef.h>
#include <stdint.h>

#define TOPK_FAST_SECRET_BYTES 192

typedef struct topk_secret
{
	uint8_t fast[TOPK_FAST_SECRET_BYTES];
	uint64_t strong[2];
} topk_secret;

/* Never returns NULL. */
extern void *topk_host_allocate(size_t bytes);

/* The block keeps the lifetime that it was first allocated with. */
extern void *topk_host_resize(void *block, size_t bytes);
extern void topk_host_free(void *block);

/* Must stay unchanged for as long as any table lives. */
extern const topk_secret *topk_host_secret(void);
extern void topk_host_check_interrupts(void);

/* For rows and entries, where a call would cost as much as the work. */
#define TOPK_INLINE static inline __attribute__((always_inline))
#define TOPK_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For loops whose steps are too cheap to check on each. */
TOPK_INLINE void
topk_pace(size_t step)
{
	if (TOPK_UNLIKELY(step % 1024 == 1023))
		topk_host_check_interrupts();
}

#endif
