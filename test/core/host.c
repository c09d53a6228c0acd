/* The core's host outside a server: malloc, and a secret that tests can set. */
#include "core/host.h"

#include <setjmp.h>

uint64_t host_work;
uint64_t host_collisions;

static topk_secret secret;
static bool secret_chosen;
static jmp_buf *catcher;

void
host_choose_secret(uint64_t seed)
{
	uint8_t *bytes = (uint8_t *) &secret;

	for (size_t i = 0; i < sizeof(secret); i++)
		bytes[i] = (uint8_t) random_next(&seed);
	secret_chosen = true;
}

void
host_leak_fast_secret(void)
{
	host_choose_secret(1);
	memset(secret.fast, 0, sizeof(secret.fast));
}

const topk_secret *
topk_host_secret(void)
{
	if (!secret_chosen)
		host_choose_secret(1);
	return &secret;
}

void *
topk_host_allocate(size_t bytes)
{
	return topk_host_resize(nullptr, bytes);
}

void *
topk_host_resize(void *block, size_t bytes)
{
	void *resized = realloc(block, bytes > 0 ? bytes : 1);

	if (!resized)
		abort();
	return resized;
}

void
topk_host_free(void *block)
{
	free(block);
}

void *
topk_host_allocate_beside(void *existing, size_t bytes)
{
	REQUIRE(existing);
	return topk_host_allocate(bytes);
}

uint8_t *
topk_host_allocate_result(size_t bytes)
{
	return topk_host_allocate(bytes);
}

void
topk_host_note_collisions(void)
{
	host_collisions++;
}

void
topk_host_note_work(size_t steps)
{
	host_work += steps;
}

void
topk_host_fail(const char *condition, const char *file, int line)
{
	if (catcher)
		longjmp(*catcher, 1);
	fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
	abort();
}

bool
host_catches_failure(void (*call)(void *), void *argument)
{
	static jmp_buf landing;

	catcher = &landing;
	if (setjmp(landing) != 0)
	{
		catcher = nullptr;
		return true;
	}
	call(argument);
	catcher = nullptr;
	return false;
}
