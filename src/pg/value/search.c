/* The rules of "Finding a key" in docs/keys.md. */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/errors.h"
#include "pg/keys/kinds.h"
#include "pg/keys/spellings.h"
#include "pg/value/search.h"

static topk_range
bounds_of(const topk_search *sketch, topk_bytes key)
{
	topk_range bounds;

	if (sketch->index)
		return topk_index_bounds(sketch->index, key);
	topk_check(topk_view_bounds(sketch->view, key, &bounds));
	return bounds;
}

static topk_reader *
reader_for(topk_last_reader *last, topk_bytes from, topk_bytes to)
{
	if (last->reader && topk_bytes_equal(last->from, from) &&
		topk_bytes_equal(last->to, to))
		return last->reader;
	if (!last->context)
		last->context = AllocSetContextCreate(last->parent, "topk reader",
											  ALLOCSET_SMALL_SIZES);
	last->reader = nullptr;
	MemoryContextReset(last->context);

	MemoryContext previous = MemoryContextSwitchTo(last->context);

	last->from = topk_copy_bytes(from);
	last->to = topk_copy_bytes(to);
	last->reader = topk_reader_create(from, to);
	MemoryContextSwitchTo(previous);
	return last->reader;
}

/* Any key can be given by its bytes, as topk_list_bytes shows them. */
static bool
is_taken_as_given(topk_key key, topk_bytes kind)
{
	return topk_kind_is_untyped(kind) || topk_bytes_equal(key.kind, kind) ||
		   topk_bytes_equal(key.kind, TOPK_BYTEA_KIND);
}

/* Returns false if the key cannot be read as the sketch's kind. */
static bool
reread(topk_key *key, const topk_search *sketch, topk_last_reader *last)
{
	topk_bytes kind = sketch->view.kind;

	/* Text that the sketch holds needs no reading, and may not be valid. */
	if (key->kind.length == 0 && topk_is_held(bounds_of(sketch, key->printed)))
		return true;

	topk_reader *reader = reader_for(last, key->kind, kind);

	if (!topk_reader_is_whole(reader))
		return false;
	*key = (topk_key){topk_read_key(reader, key->printed), kind};
	return true;
}

/* A sketch of flag::text holds "true", and must not say that true is absent. */
static void
require_no_other_spelling(topk_search *sketch, topk_key key)
{
	topk_bytes known = topk_cstring_bytes(sketch->agreeing_kind);

	if (key.kind.length > 0 && !topk_bytes_equal(key.kind, known) &&
		topk_check_spellings(&sketch->view, key.kind, &key.printed))
		snprintf(sketch->agreeing_kind, sizeof(sketch->agreeing_kind), "%.*s",
				 (int) key.kind.length, key.kind.data);
}

topk_range
topk_find_key(topk_key *key, topk_search *sketch, topk_last_reader *last)
{
	topk_bytes kind = sketch->view.kind;

	if (!is_taken_as_given(*key, kind) && !reread(key, sketch, last))
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("cannot look for a key of type %s in a sketch of %s keys",
				   topk_copy_to_cstring(key->kind), topk_copy_to_cstring(kind)),
			errhint("Cast the key to the type of the sketch's keys."));

	topk_range bounds = bounds_of(sketch, key->printed);

	if (!topk_is_held(bounds) && topk_kind_is_untyped(kind))
		require_no_other_spelling(sketch, *key);
	return bounds;
}

topk_key
topk_key_to_add(topk_key key, topk_search *sketch, topk_last_reader *last)
{
	topk_bytes kind = sketch->view.kind;

	if (is_taken_as_given(key, kind) || !reread(&key, sketch, last))
	{
		topk_check_spellings(&sketch->view, key.kind, nullptr);
		topk_check_spelling(key.printed, key.kind, kind);
	}
	return key;
}
