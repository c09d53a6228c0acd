/* Telling a silent cast from one that the user wrote. */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "pg/keys/casts.h"
#include "pg/keys/codec.h"

static Oid
equality_of(Oid type)
{
	return lookup_type_cache(getBaseType(type), TYPECACHE_EQ_OPR)->eq_opr;
}

/*
 * The planner folds a COLLATE and the cast under it into one implicit cast. All
 * that shows of them is the change of collation.
 */
void
topk_refuse_silent_cast(Node *key)
{
	RelabelType *cast = (RelabelType *) key;

	if (!IsA(key, RelabelType) || cast->relabelformat != COERCE_IMPLICIT_CAST ||
		cast->resultcollid != exprCollation((Node *) cast->arg))
		return;

	Oid given = exprType((Node *) cast->arg);

	if (equality_of(given) != equality_of(cast->resulttype))
		topk_refuse_type(getBaseType(given));
}
