/* Loading the library, and the server as the core's host. */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "pg/functions/aggregates.h"
#include "pg/planner/calls.h"
#include "pg/planner/hook.h"
#include "pg/varlena.h"

PG_MODULE_MAGIC;

/* NOLINTBEGIN(bugprone-reserved-identifier): the server sets this name. */
extern PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	topk_know_aggregates(
		(topk_aggregate_code){topk_step, topk_space_saving_step,
							  topk_union_agg_step, topk_state_final});
	topk_install_planner_hook();
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* The largest sketches' counters pass 1 GB, though their frames do not. */
void *
topk_host_allocate(size_t bytes)
{
	return MemoryContextAllocHuge(CurrentMemoryContext, bytes);
}

void *
topk_host_allocate_beside(void *existing, size_t bytes)
{
	return MemoryContextAllocHuge(GetMemoryChunkContext(existing), bytes);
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

uint8_t *
topk_host_allocate_result(size_t bytes)
{
	return (uint8_t *) VARDATA(topk_new_varlena(bytes));
}

/*
 * The secret is drawn at first use. Drawn at load time, it would be shared by
 * all backends of a server that preloads the library.
 */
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
topk_host_note_collisions(void)
{
	elog(DEBUG1, "topk keys collided, so a table moved to SipHash");
}

void
topk_host_note_work(size_t steps)
{
	CHECK_FOR_INTERRUPTS();
}

void
topk_host_fail(const char *condition, const char *file, int line)
{
	elog(ERROR, "topk assertion failed at %s:%d: %s", file, line, condition);
}
