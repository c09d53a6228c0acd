/*
 * Reading text as a scalar type, with the same result in every session.
 *
 * Our functions are immutable, but the input functions of times are not:
 * '01/02/2027 12:00' means what DateStyle and TimeZone say. We refuse such
 * text, since any one meaning that we chose would surprise some sessions.
 */
#ifndef TOPK_PG_LITERAL_H
#define TOPK_PG_LITERAL_H

#include "fmgr.h"

/* What can change the meaning of a type's text, apart from pinned settings. */
typedef enum topk_dependence
{
	TOPK_INDEPENDENT,
	TOPK_ON_CALENDAR, /* DateStyle, TimeZone and the clock */
	TOPK_ON_INTERVAL_STYLE,
	TOPK_ON_SEARCH_PATH
} topk_dependence;

typedef struct topk_literal_type
{
	Oid type;
	topk_dependence dependence;
	FmgrInfo input;
	Oid input_parameter;
} topk_literal_type;

extern topk_dependence topk_dependence_of(Oid type);
extern void topk_literal_type_init(topk_literal_type *literals, Oid type);

/* Raises an error for text that another session could read differently. */
extern Datum topk_read_literal(topk_literal_type *literals, char *text);

/* Takes such text too, and gives it one of the meanings that it can have. */
extern Datum topk_read_literal_somehow(topk_literal_type *literals, char *text);

#endif
