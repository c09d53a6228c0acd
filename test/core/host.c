/* The core's host outside a server: malloc, and a secret that tests can set. */
#include "core/host.h"

#include <stdlib.h>

static topk_secret secret;
static bool secret_chosen;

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
	return topk_host_resize(NULL, bytes);
}

void *
topk_host_resize(void *block, size_t bytes)
{
	block = realloc(block, bytes > 0 ? bytes : 1);
	if (!block)
		abort();
	return block;
}

void
topk_host_free(void *block)
{
	free(block);
}

void
topk_host_check_interrupts(void)
{
}
