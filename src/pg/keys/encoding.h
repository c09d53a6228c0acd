/*
 * Between text in some encoding and the keys that a sketch holds.
 *
 * A sketch holds text as UTF-8, so that it means the same in every database.
 * But not all text converts: WIN1252 has bytes with no character, and EUC_JP
 * has two spellings of some. Text that does not convert there and back is held
 * escaped instead: the byte 0xFF, which UTF-8 never uses, then the number of
 * its encoding, then the text as it is. So every text has a key of its own.
 */
#ifndef TOPK_PG_ENCODING_H
#define TOPK_PG_ENCODING_H

#include "mb/pg_wchar.h"

#include "sketch/base/bytes.h"

/* Text in SQL_ASCII has no known meaning, so it is held as it is. */
static inline bool
topk_is_converted(int encoding)
{
	return encoding != PG_UTF8 && encoding != PG_SQL_ASCII;
}

/* Whether the bytes are ASCII with no NUL, and so valid in every encoding. */
extern bool topk_is_ascii(topk_bytes text);

/* The result of these two can be their input. */
extern topk_bytes topk_text_to_key(topk_bytes text, int encoding);

/* Returns false if the key is not text in that encoding. */
extern bool topk_key_to_text(topk_bytes key, int encoding, topk_bytes *text);

/* Raises an error if the key is not text in the database's encoding. */
extern topk_bytes topk_text_of_key(topk_bytes key);

#endif
