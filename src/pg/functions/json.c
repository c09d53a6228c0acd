/* Objects for jsonb. */
#include "postgres.h"

#include "pg/functions/json.h"

/* jsonb stores an object's names by length, and then by their bytes. */
static int
compare_names(const void *left, const void *right)
{
	const JsonbValue *a = &((const JsonbPair *) left)->key;
	const JsonbValue *b = &((const JsonbPair *) right)->key;

	if (a->val.string.len != b->val.string.len)
		return a->val.string.len - b->val.string.len;
	return memcmp(a->val.string.val, b->val.string.val, a->val.string.len);
}

JsonbValue
topk_json_object(const JsonbPair *given, int count)
{
	size_t bytes = count * sizeof(*given);
	JsonbPair *pairs = memcpy(palloc(bytes), given, bytes);

	qsort(pairs, count, sizeof(*pairs), compare_names);
	return (JsonbValue){.type = jbvObject, .val.object = {count, pairs}};
}
