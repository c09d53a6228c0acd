/* A sketch's facts and heaviest keys, as one jsonb. */
#include "postgres.h"

#include "pg/functions/arguments.h"
#include "pg/functions/json.h"
#include "pg/keys/encoding.h"
#include "pg/keys/kinds.h"
#include "pg/value/value.h"

/* Within both limits, a summary always fits in a jsonb value. */
constexpr int MOST_KEYS = 1'000'000;
constexpr int MOST_KEY_MB = 100;

static void
require_room(bool fits)
{
	if (!fits)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("topk summary would exceed %d keys or %d MB of keys",
					   MOST_KEYS, MOST_KEY_MB),
				errhint("Ask for fewer keys, or use topk_list."));
}

/* A key that is not text is written as bytea is. */
static JsonbValue
key_as_json(topk_bytes key, bool is_bytea)
{
	topk_bytes text;

	if (!is_bytea && topk_key_to_text(key, GetDatabaseEncoding(), &text))
		return topk_json_string((const char *) text.data, text.length);

	char *hex = palloc(sizeof("\\x") + 2 * key.length);
	char *digits = stpcpy(hex, "\\x");

	return topk_json_string(
		hex,
		digits - hex + hex_encode((const char *) key.data, key.length, digits));
}

static JsonbValue
share_as_json(uint64 count, uint64 total)
{
	Datum share = Float8GetDatum((double) count / (double) total);

	return (JsonbValue){.type = jbvNumeric,
						.val.numeric = DatumGetNumeric(
							DirectFunctionCall1(float8_numeric, share))};
}

static JsonbValue
entry_as_json(const topk_ranking *top, uint32 i, uint32 n, JsonbValue key)
{
	const topk_facts *facts = &top->first.facts;
	topk_range range = topk_range_of(facts, &top->listed[i]);
	bool guaranteed = topk_is_certainly_in_top(top, &top->listed[i], n);
	JsonbPair fields[] = {
		topk_json_pair("key", key),
		topk_json_pair("count", topk_json_integer(range.upper)),
		topk_json_pair("lower_bound", topk_json_integer(range.lower)),
		topk_json_pair("share", share_as_json(range.upper, facts->total)),
		topk_json_pair("min_share", share_as_json(range.lower, facts->total)),
		topk_json_pair("guaranteed", (JsonbValue){.type = jbvBool,
												  .val.boolean = guaranteed})};

	return topk_json_object(fields, lengthof(fields));
}

static JsonbValue
keys_as_json(const topk_ranking *top, uint32 n, bool is_bytea)
{
	uint32 count = top->size;
	JsonbValue *keys = palloc(count * sizeof(*keys));
	size_t key_bytes = 0;

	for (uint32 i = 0; i < count; i++)
	{
		keys[i] = key_as_json(top->listed[i].key, is_bytea);
		key_bytes += keys[i].val.string.len;
		require_room(key_bytes <= (size_t) MOST_KEY_MB << 20);
		topk_pace(i);
	}
	for (uint32 i = 0; i < count; i++)
	{
		keys[i] = entry_as_json(top, i, n, keys[i]);
		topk_pace(i);
	}
	return (JsonbValue){.type = jbvArray, .val.array = {(int) count, keys}};
}

/* The weight of all unlisted keys. Upper bounds can sum past the total. */
static JsonbValue
other_as_json(const topk_ranking *top)
{
	const topk_facts *facts = &top->first.facts;
	topk_range other = {facts->total, facts->total};

	for (uint32 i = 0; i < top->size; i++)
	{
		topk_range listed = topk_range_of(facts, &top->listed[i]);

		other.lower -= Min(other.lower, listed.upper);
		other.upper -= Min(other.upper, listed.lower);
	}

	JsonbPair fields[] = {
		topk_json_pair("lower_bound", topk_json_integer(other.lower)),
		topk_json_pair("upper_bound", topk_json_integer(other.upper))};

	return topk_json_object(fields, lengthof(fields));
}

PG_FUNCTION_INFO_V1(topk_summary);
Datum
topk_summary(PG_FUNCTION_ARGS)
{
	Datum sketch = PG_GETARG_DATUM(0);
	uint32 n = topk_row_limit_argument(fcinfo, 1);
	topk_header header = topk_value_header(sketch);

	require_room(Min(n, header.size) <= MOST_KEYS);

	topk_ranking top = topk_value_ranking(sketch, n);
	bool is_bytea = topk_bytes_equal(topk_value_kind(sketch), TOPK_BYTEA_KIND);
	const char *algorithm = topk_algorithm_name(header.facts.algorithm);
	JsonbPair fields[] = {
		topk_json_pair("algorithm",
					   topk_json_string(algorithm, strlen(algorithm))),
		topk_json_pair("capacity", topk_json_integer(header.facts.capacity)),
		topk_json_pair("size", topk_json_integer(header.size)),
		topk_json_pair("total", topk_json_integer(header.facts.total)),
		topk_json_pair("error", topk_json_integer(header.facts.error)),
		topk_json_pair("keys", keys_as_json(&top, n, is_bytea)),
		topk_json_pair("other", other_as_json(&top))};
	JsonbValue summary = topk_json_object(fields, lengthof(fields));

	PG_RETURN_JSONB_P(JsonbValueToJsonb(&summary));
}
