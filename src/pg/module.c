/* The server as the core's host: memory contexts, randomness, interrupts. */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"

#include "sketch/host.h"

PG_MODULE_MAGIC;

/* The largest sketches' counters pass 1 GB, though their frames do not. */
void *
topk_host_allocate(size_t bytes)
{
	return MemoryContextAllocHuge(CurrentMemoryContext, bytes);
}

void *
topk_host_resize(void *block, size_t bytes)
{
	return repalloc_huge(block, bytes);
}

void
topk_host_free(void *block)
{
	pfree(block);
}

/* Drawn at first use, or a preloaded library would share one with all. */
const topk_secret *
topk_host_secret(void)
{
	static topk_secret secret;
	static bool drawn = false;

	if (!drawn && !pg_strong_random(&secret, sizeof(secret)))
		ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR),
				errmsg("could not generate a random hash secret"));
	drawn = true;
	return &secret;
}

void
topk_host_check_interrupts(void)
{
	CHECK_FOR_INTERRUPTS();
}
