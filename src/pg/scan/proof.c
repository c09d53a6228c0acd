/* Finding the bar, and the keys that reach it. */
#include "postgres.h"

#include "pg/scan/proof.h"
#include "sketch/table/select.h"

static uint64
bar_of(const topk_draft *keys, uint32 wanted)
{
	if (keys->size < wanted)
		return 0;
	return topk_select(
		(topk_numbers){&keys->entries->lower, sizeof(topk_entry), keys->size},
		keys->size - wanted, 0);
}

topk_proof
topk_prove(const topk_survey *survey, uint32 wanted, topk_key_set *candidates)
{
	const topk_findings *findings = &survey->findings;

	if (findings->is_void)
		return (topk_proof){false};

	topk_draft keys = topk_builder_entries(&survey->builder);
	uint64 bar = bar_of(&keys, wanted);
	bool has_every_key =
		keys.facts.error == 0 && !findings->has_weightless_rows;

	if (bar <= keys.facts.error && !has_every_key)
		return (topk_proof){false};

	/* A weight of 0 does not tell a sum of 0 from one of NULL. */
	topk_proof proof = {
		true, keys,
		!findings->has_unknowns &&
			(!findings->has_null_key || findings->null_key_weight > 0)};

	*candidates = findings->unknowns;
	proof.held.size = 0;
	for (uint32 i = 0; i < keys.size; i++)
	{
		topk_range bounds = topk_range_of(&keys.facts, &keys.entries[i]);

		if (bounds.upper < bar)
			continue;
		topk_key_set_add(candidates, keys.entries[i].key);
		proof.is_exact &= bounds.lower == bounds.upper;
		proof.held.entries[proof.held.size++] = keys.entries[i];
	}
	return proof;
}
