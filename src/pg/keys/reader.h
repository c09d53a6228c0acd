/*
 * A reader takes keys of one kind to the keys that they equal in another. Text
 * is read as a literal would be, and a typed key goes through its implicit
 * cast. Rows and arrays are read part by part.
 */
#ifndef TOPK_PG_READER_H
#define TOPK_PG_READER_H

#include "sketch/base/bytes.h"

typedef struct topk_reader topk_reader;

/* The empty kind and the mixed one both stand for text. */
extern topk_reader *topk_reader_create(topk_bytes from, topk_bytes to);

/*
 * False if some part has no implicit cast. Reading leaves that part as it is.
 */
extern bool topk_reader_is_whole(const topk_reader *reader);

/*
 * Raises an error if the key is invalid, or if sessions could disagree on it.
 */
extern topk_bytes topk_read_key(topk_reader *reader, topk_bytes key);

/* Whether any key can come out of the reader with other bytes. */
extern bool topk_can_respell(const topk_reader *reader);

/* Returns the key itself, unless some session would read it as another one. */
extern topk_bytes topk_respell_key(topk_reader *reader, topk_bytes key);

/*
 * These two make sure that all sessions read a text alike as some type. The
 * first returns nullptr if that holds for every text. The second needs the
 * settings pinned, and raises an error if it does not hold.
 */
extern topk_reader *topk_reader_for_checking(Oid type);
extern void topk_check_text(topk_reader *reader, char *text);

#endif
