/* Each eviction rule against the plainest possible statement of it. */
#include "core/tests.h"
#include "sketch/format/sort.h"

/* Entries in order of arrival. */
typedef struct model
{
	topk_facts facts;
	uint32_t size;
	topk_entry entries[UNIVERSE];
} model;

static int
compare_counts(const void *a, const void *b)
{
	uint64_t left = *(const uint64_t *) a;
	uint64_t right = *(const uint64_t *) b;

	return (left > right) - (left < right);
}

static void
model_remove(model *plain, uint32_t at)
{
	plain->size--;
	memmove(&plain->entries[at], &plain->entries[at + 1],
			(plain->size - at) * sizeof(topk_entry));
}

static void
model_purge(model *plain)
{
	uint64_t counts[UNIVERSE];

	for (uint32_t i = 0; i < plain->size; i++)
		counts[i] = plain->entries[i].excess;
	qsort(counts, plain->size, sizeof(uint64_t), compare_counts);

	uint64_t median = counts[plain->size / 2];

	plain->facts.error += median;
	for (uint32_t i = plain->size; i-- > 0;)
		if (plain->entries[i].excess <= median)
			model_remove(plain, i);
		else
			plain->entries[i].lower = plain->entries[i].excess -= median;
}

static void
model_evict(model *plain)
{
	uint32_t victim = 0;

	for (uint32_t i = 1; i < plain->size; i++)
		if (plain->entries[i].excess < plain->entries[victim].excess)
			victim = i;

	uint64_t smallest = plain->entries[victim].excess;

	plain->facts.error += smallest;
	for (uint32_t i = 0; i < plain->size; i++)
		plain->entries[i].excess -= smallest;
	model_remove(plain, victim);
}

static void
model_add(model *plain, stream_row row)
{
	topk_bytes key = universe_key(row.key);
	uint32_t limit = topk_key_limit(&plain->facts);
	uint32_t at = 0;

	while (at < plain->size && plain->entries[at].key.data != key.data)
		at++;
	if (at == plain->size)
	{
		if (plain->facts.algorithm == TOPK_SPACE_SAVING && plain->size == limit)
			model_evict(plain);
		at = plain->size++;
		plain->entries[at] = (topk_entry){key, 0, 0};
	}
	plain->facts.total += row.weight;
	plain->entries[at].excess += row.weight;
	plain->entries[at].lower += row.weight;
	if (plain->size > limit)
		model_purge(plain);
}

static void
follows_its_rule(topk_algorithm algorithm, uint64_t random)
{
	stream rows;
	topk_facts facts = draw_facts(algorithm, &random);
	model plain = {.facts = facts};

	stream_draw(&rows, &random);
	for (size_t i = 0; i < rows.length; i++)
		model_add(&plain, rows.rows[i]);

	topk_draft draft = {.facts = plain.facts,
						.kind = TOPK_NO_BYTES,
						.size = plain.size,
						.entries = plain.entries};
	topk_bytes expected;

	topk_sort(plain.entries, plain.size, plain.size);
	SUCCEEDS(topk_draft_write(&draft, TOPK_NO_BYTES, &expected));

	/* Each time under another secret, so the bytes cannot depend on it. */
	for (feeding way = 0; way < FEEDINGS; way++)
	{
		host_choose_secret(random_next(&random));

		topk_bytes frame = stream_frame(&rows, facts, way);

		REQUIRE(topk_bytes_equal(frame, expected));
		frame_free(frame);
	}
	frame_free(expected);
}

void
test_frequent_items_follows_its_rule(uint64_t random)
{
	follows_its_rule(TOPK_FREQUENT_ITEMS, random);
}

void
test_space_saving_follows_its_rule(uint64_t random)
{
	follows_its_rule(TOPK_SPACE_SAVING, random);
}
