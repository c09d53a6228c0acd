/*
 * Versions 14 and 15 have no soft errors, and before 17 a parallel query cannot
 * start a subtransaction. So we catch the error ourselves. That is safe for a
 * step that writes nothing, once we have released what it pinned.
 */
#include "postgres.h"

#include "utils/resowner.h"

#include "pg/keys/attempt.h"

static bool
is_about_input(int code)
{
	return ERRCODE_TO_CATEGORY(code) == ERRCODE_DATA_EXCEPTION ||
		   code == ERRCODE_SYNTAX_ERROR;
}

bool
topk_attempt(void (*step)(void *argument), void *argument)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner outer = CurrentResourceOwner;
	ResourceOwner inner = ResourceOwnerCreate(outer, "topk attempt");
	volatile bool succeeded = true;

	CurrentResourceOwner = inner;
	PG_TRY();
	{
		step(argument);
	}
	PG_CATCH();
	{
		CurrentResourceOwner = outer;
		if (!is_about_input(geterrcode()))
			PG_RE_THROW();
		MemoryContextSwitchTo(context);
		FlushErrorState();
		succeeded = false;
	}
	PG_END_TRY();
	CurrentResourceOwner = outer;
	ResourceOwnerRelease(inner, RESOURCE_RELEASE_BEFORE_LOCKS, succeeded,
						 false);
	ResourceOwnerRelease(inner, RESOURCE_RELEASE_LOCKS, succeeded, false);
	ResourceOwnerRelease(inner, RESOURCE_RELEASE_AFTER_LOCKS, succeeded, false);
	ResourceOwnerDelete(inner);
	return succeeded;
}
