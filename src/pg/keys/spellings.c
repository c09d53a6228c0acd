/* Finding a key that two kinds spell differently. */
#include "postgres.h"

#include "utils/memutils.h"

#include "pg/errors.h"
#include "pg/keys/encoding.h"
#include "pg/keys/kinds.h"
#include "pg/keys/reader.h"
#include "pg/keys/spellings.h"

constexpr int LONGEST_QUOTE = 60;

/* A list of kinds, from the newest. */
typedef struct merging_codec
{
	topk_codec codec;
	topk_bytes kind;
	topk_bytes all_kinds; /* their union */
	const struct merging_codec *earlier;
} merging_codec;

static const char *
name_of(topk_bytes kind)
{
	return kind.length == 0 ? "text"
		   : topk_bytes_equal(kind, TOPK_MIXED_KIND)
			   ? "mixed"
			   : topk_copy_to_cstring(kind);
}

static const char *
quote(topk_bytes key)
{
	topk_bytes text = topk_text_of_key(key);
	const char *start = (const char *) text.data;
	int length = pg_mbcliplen(start, (int) text.length, LONGEST_QUOTE);

	return psprintf("\"%.*s%s\"", length, start,
					length < (int) text.length ? "..." : "");
}

static void
refuse(topk_bytes key, topk_bytes own_kind, topk_bytes respelled,
	   topk_bytes kind)
{
	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("one value is spelled %s in %s keys and %s in %s keys",
				   quote(key), name_of(own_kind),
				   topk_bytes_equal(kind, TOPK_BYTEA_KIND) ? "as its bytes"
														   : quote(respelled),
				   name_of(kind)),
			errhint("Cast the keys to one type, when you build sketches and "
					"when you look keys up."));
}

static bool
may_disagree(topk_bytes own_kind, topk_bytes kind)
{
	return !topk_kind_is_untyped(kind) && !topk_bytes_equal(kind, own_kind);
}

void
topk_check_spelling(topk_bytes key, topk_bytes own_kind, topk_bytes kind)
{
	if (!may_disagree(own_kind, kind))
		return;

	topk_bytes respelled =
		topk_respell_key(topk_reader_create(own_kind, kind), key);

	if (!topk_bytes_equal(respelled, key))
		refuse(key, own_kind, respelled, kind);
}

bool
topk_check_spellings(const topk_view *view, topk_bytes kind,
					 const topk_bytes *only)
{
	if (view->remaining == 0 || !may_disagree(view->kind, kind))
		return true;

	topk_reader *reader = topk_reader_create(view->kind, kind);
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "topk spellings", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	topk_view keys = *view;
	topk_entry entry;
	bool agree = true;

	for (; topk_can_respell(reader) && topk_view_next(&keys, &entry);
		 MemoryContextReset(scratch))
	{
		topk_bytes respelled = topk_respell_key(reader, entry.key);

		if (topk_bytes_equal(respelled, entry.key))
			continue;
		if (!only || topk_bytes_equal(respelled, *only))
			refuse(entry.key, view->kind, respelled, kind);
		agree = false;
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	topk_check(keys.status);
	return agree;
}

void
topk_check_both_spellings(const topk_view *a, const topk_view *b)
{
	topk_check_spellings(a, b->kind, nullptr);
	topk_check_spellings(b, a->kind, nullptr);
}

static void
describe_merged(const topk_codec *codec, StringInfo kind)
{
	topk_bytes all = ((const merging_codec *) codec)->all_kinds;

	appendBinaryStringInfo(kind, (const char *) all.data, (int) all.length);
}

topk_codec *
topk_merging_codec(const topk_codec *codec, topk_bytes kind)
{
	static merging_codec of_text = {
		{.verbatim = TOPK_VERBATIM_BYTES, .describe = describe_merged},
		{(const uint8 *) "", 0},
		{(const uint8 *) "", 0}};
	const merging_codec *earlier = (const merging_codec *) codec;

	if (!earlier && kind.length == 0)
		return &of_text.codec;

	merging_codec *merging = palloc(sizeof(*merging));

	kind = topk_copy_bytes(kind);
	*merging = (merging_codec){
		of_text.codec, kind,
		earlier ? topk_kind_union(earlier->all_kinds, kind) : kind, earlier};
	return &merging->codec;
}

bool
topk_has_only_kind(const topk_codec *codec, topk_bytes kind)
{
	const merging_codec *merging = (const merging_codec *) codec;

	return !merging->earlier && merging->kind.length == kind.length &&
		   (kind.length == 0 ||
			memcmp(merging->kind.data, kind.data, kind.length) == 0);
}

bool
topk_has_merged_kind(const topk_codec *codec, topk_bytes kind)
{
	const merging_codec *at = (const merging_codec *) codec;

	while (at && !topk_bytes_equal(at->kind, kind))
		at = at->earlier;
	return at != nullptr;
}

void
topk_check_merged_spellings(const topk_codec *codec, const topk_view *view)
{
	for (const merging_codec *at = (const merging_codec *) codec; at;
		 at = at->earlier)
		topk_check_spellings(view, at->kind, nullptr);
}

/* We no longer know which kind each key came with, so we try every one. */
void
topk_check_new_kind(const topk_codec *codec, topk_view merged, topk_bytes kind)
{
	for (const merging_codec *at = (const merging_codec *) codec; at;
		 at = at->earlier)
	{
		merged.kind = at->kind;
		topk_check_spellings(&merged, kind, nullptr);
	}
}
