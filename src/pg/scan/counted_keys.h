/* From the columns of a selection to keys in their counted form. */
#ifndef TOPK_SCAN_COUNTED_KEYS_H
#define TOPK_SCAN_COUNTED_KEYS_H

#include "nodes/primnodes.h"

#include "pg/keys/codec.h"
#include "pg/scan/rows.h"
#include "sketch/builder.h"

constexpr int TOPK_COPIED_KEY_BYTES = 8192;

typedef struct topk_key_maker
{
	topk_codec *codec;
	int fields; /* of an anonymous row that is never formed; else 0 */
	MemoryContext scratch;
	topk_word words[TOPK_MOST_ROWS];
	uint8 copies[TOPK_COPIED_KEY_BYTES + TOPK_COPY_PADDING];
} topk_key_maker;

/* The expressions that the first columns must have: the key, or its fields. */
extern List *topk_key_columns(Expr *key);

/* Raises an error if the key is of a type that topk refuses. */
extern topk_key_maker *topk_key_maker_create(Expr *key, Oid collation,
											 MemoryContext scratch);

/* Whether the key is an anonymous row, which is never NULL. */
extern bool topk_key_has_fields(const Expr *key);

/*
 * Sets the keys of one or more of the first rows, which must not be NULL, and
 * returns how many. They last until the next call, or until scratch is reset.
 */
extern int topk_make_keys(topk_key_maker *maker, const topk_column **columns,
						  topk_selection rows, topk_row *made);

/* Whether all values that are equal have the same bytes, and give them back. */
extern bool topk_keys_are_whole(const topk_key_maker *maker);

/* If so, this gives the value of each of a key's columns. */
extern void topk_unmake_key(const topk_key_maker *maker, topk_bytes key,
							NullableDatum *columns);

#endif
