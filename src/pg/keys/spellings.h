/*
 * Keeping one value from being counted under two spellings.
 *
 * A union matches keys by their bytes, but a boolean is held as "t" and its
 * cast to text as "true". So where the kinds differ, we read each side's keys
 * as the other's kind, and refuse the union if a key comes out with other
 * bytes.
 */
#ifndef TOPK_PG_SPELLINGS_H
#define TOPK_PG_SPELLINGS_H

#include "pg/keys/codec.h"
#include "sketch/format/view.h"

/*
 * Raises an error if a kind has another spelling for one of the view's keys.
 * If `only` is not nullptr, it has to be that spelling. Returns whether the two
 * kinds agree on every key.
 */
extern bool topk_check_spellings(const topk_view *view, topk_bytes kind,
								 const topk_bytes *only);

/* The same for both sides of a union or a comparison. */
extern void topk_check_both_spellings(const topk_view *a, const topk_view *b);

/* The same for one key. */
extern void topk_check_spelling(topk_bytes key, topk_bytes own_kind,
								topk_bytes kind);

/*
 * The codec of a state that merges sketches. Their keys are printed already, so
 * it only remembers their kinds. This returns a codec that has one more kind.
 * The given one may be nullptr.
 */
extern topk_codec *topk_merging_codec(const topk_codec *codec, topk_bytes kind);

extern bool topk_has_only_kind(const topk_codec *codec, topk_bytes kind);
extern bool topk_has_merged_kind(const topk_codec *codec, topk_bytes kind);

/* Checks a sketch against each kind that such a codec has. */
extern void topk_check_merged_spellings(const topk_codec *codec,
										const topk_view *view);

/* Checks the keys that have been merged, which the view has, against a kind. */
extern void topk_check_new_kind(const topk_codec *codec, topk_view merged,
								topk_bytes kind);

#endif
