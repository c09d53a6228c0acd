/*
 * A sketch's kind names the type of its keys, so that text can be read as one
 * of them. It has no OIDs, and so survives a dump. A kind is one of these:
 *
 *		uuid			the name of a base type
 *		enum			any enum, whose labels are read as they are
 *		KIND[]			an array
 *		(KIND,KIND)		a row
 */
#ifndef TOPK_PG_KINDS_H
#define TOPK_PG_KINDS_H

#include "sketch/base/bytes.h"

#define TOPK_ENUM_KIND "enum"
#define TOPK_BYTEA_KIND ((topk_bytes){(const uint8 *) "bytea", 5})

/* A type whose name a kind cannot hold is read as text. */
extern const char *topk_kind_of_type_name(const char *name);

/* Whether the text of any key of one kind can be read as a key of the other. */
extern bool topk_kind_converts(topk_bytes from, topk_bytes to);

/*
 * Reads text as WHERE would read a literal of that kind, under the session's
 * settings, and returns the key in its printed form.
 */
extern topk_bytes topk_read_as_kind(char *text, topk_bytes kind);

#endif
