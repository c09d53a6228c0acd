/*
 * What the core needs from the program around it. The extension, the tests
 * and the benchmark each link their own definitions.
 *
 * Any of these functions may leave by longjmp. The host then reclaims the
 * memory, and must not use the interrupted builder again.
 */
#ifndef TOPK_HOST_H
#define TOPK_HOST_H

#include <stddef.h>
#include <stdint.h>

constexpr int TOPK_FAST_SECRET_BYTES = 192;

typedef struct topk_secret
{
	uint8_t fast[TOPK_FAST_SECRET_BYTES];
	uint64_t strong[2];
} topk_secret;

/* No allocation returns nullptr. */
extern void *topk_host_allocate(size_t bytes);

/* Allocates a block that will live as long as an existing one. */
extern void *topk_host_allocate_beside(void *existing, size_t bytes);

/* The block keeps the lifetime that it was first allocated with. */
extern void *topk_host_resize(void *block, size_t bytes);
extern void topk_host_free(void *block);

/* Room for a frame or an image that the core hands to its caller to keep. */
extern uint8_t *topk_host_allocate_result(size_t bytes);

/* The secret must stay unchanged for as long as any table lives. */
extern const topk_secret *topk_host_secret(void);

/* Tells the host that keys collided, and that a table changed its hash. */
extern void topk_host_note_collisions(void);

/*
 * Tells the host that the core has gone over about this many entries. A server
 * checks for interrupts here, and the tests add up the cost of an operation.
 */
extern void topk_host_note_work(size_t steps);

/* Reports a bug in the core or in its caller. */
[[noreturn]] extern void topk_host_fail(const char *condition, const char *file,
										int line);

#define TOPK_ASSERT(condition)                                                 \
	((condition) ? (void) 0 : topk_host_fail(#condition, __FILE__, __LINE__))

/* Copies the first bytes of a block to a new one, which can be larger. */
static inline void *
topk_copy_block(const void *block, size_t used_bytes, size_t bytes)
{
	return __builtin_memcpy(topk_host_allocate(bytes), block, used_bytes);
}

/* For code that runs on each row, where a call would cost as much as it. */
#define TOPK_INLINE [[gnu::always_inline]] static inline
#define TOPK_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Notes the work of a loop whose steps are too cheap to report singly. */
TOPK_INLINE void
topk_pace(size_t step)
{
	if (TOPK_UNLIKELY(step % 1024 == 1023))
		topk_host_note_work(1024);
}

#endif
