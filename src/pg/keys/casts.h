/* Refusing a key whose type PostgreSQL has changed without being asked. */
#ifndef TOPK_PG_CASTS_H
#define TOPK_PG_CASTS_H

#include "nodes/nodes.h"

/*
 * PostgreSQL passes citext to a text parameter, though the two differ in what
 * is equal. This raises an error for that. A cast or a COLLATE that the user
 * wrote is taken as meant.
 */
extern void topk_refuse_silent_cast(Node *key);

#endif
