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

#include "nodes/pg_list.h"

#include "sketch/model.h"

#define TOPK_ENUM_KIND "enum"
#define TOPK_BYTEA_KIND ((topk_bytes) {(const uint8 *) "bytea", 5})

/* A type whose name a kind cannot hold is read as text. */
extern const char *topk_kind_of_type_name(const char *name);

typedef struct topk_kind_tree
{
	enum
	{
		TOPK_SCALAR,
		TOPK_ARRAY,
		TOPK_ROW
	} shape;
	Oid type;	 /* of a scalar */
	List *parts; /* an array's element, or a row's fields */
} topk_kind_tree;

extern topk_kind_tree *topk_parse_kind(topk_bytes kind);

/* It takes any type, also one that cannot be a key. */
extern topk_kind_tree *topk_tree_of_type(Oid type);

/* False for int2vector and oidvector, which have a text form of their own. */
extern bool topk_is_array(Oid type);

/*
 * Text has no spelling of its own, and a mixed sketch has forgotten its kinds.
 */
static inline bool
topk_kind_is_untyped(topk_bytes kind)
{
	return kind.length == 0 || topk_bytes_equal(kind, TOPK_MIXED_KIND);
}

/* Whether keys of this kind are arrays or rows. */
static inline bool
topk_kind_has_parts(topk_bytes kind)
{
	return kind.length > 0 &&
		   (kind.data[0] == '(' || kind.data[kind.length - 1] == ']');
}

#endif
