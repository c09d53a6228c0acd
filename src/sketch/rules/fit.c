/* Choosing the amount of the last cut, and the keys that outlive it. */
#include "sketch/rules/fit.h"

#include "sketch/table/hash.h"
#include "sketch/table/select.h"

/* One place in this many is for the best lower bounds: twice the n. */
constexpr int PLACES_PER_FAVOURITE = TOPK_SLOTS_PER_LISTED_KEY / 2;

/* Two passes of selection settle this many. Equal lots go by arrival. */
constexpr int LOT_BITS = 20;

/*
 * A key stays if its excess is above the amount or its lower bound above the
 * bar.
 */
typedef struct cut
{
	uint64_t amount;
	uint64_t bar;
} cut;

/* The largest number that `places` places have no room for. */
static uint64_t
first_left_out(const uint64_t *first, size_t step_bytes, uint32_t count,
			   uint32_t places)
{
	return topk_select((topk_numbers){first, step_bytes, count},
					   count - places - 1, 0);
}

static cut
least_cut(const topk_draft *draft, uint32_t places)
{
	return (cut){first_left_out(&draft->entries->excess, sizeof(topk_entry),
								draft->size, places),
				 UINT64_MAX};
}

TOPK_INLINE uint64_t
excess_after(const topk_entry *entry, uint64_t amount)
{
	return entry->excess - topk_min(entry->excess, amount);
}

/* Tells from one pass, in the usual case, that no favourite is in danger. */
static bool
drops_a_favourite(const topk_draft *draft, uint64_t amount, uint32_t favourites)
{
	const topk_entry *end = draft->entries + draft->size;
	uint64_t best_dropped = 0;
	uint32_t as_good = 0;

	for (const topk_entry *entry = draft->entries; entry < end; entry++)
		best_dropped = topk_max(
			best_dropped, entry->lower & -(uint64_t) (entry->excess <= amount));
	for (const topk_entry *entry = draft->entries; entry < end; entry++)
		as_good += entry->lower >= best_dropped;
	return as_good <= favourites;
}

static bool
keeps_invariant(const topk_draft *draft, uint64_t amount)
{
	topk_facts after = draft->facts;
	uint64_t excess = 0;
	uint64_t allowance;

	after.error += amount;
	for (uint32_t i = 0; i < draft->size; i++)
		excess += excess_after(&draft->entries[i], amount);
	return topk_excess_allowance(&after, &allowance) && excess <= allowance;
}

static cut
cut_around_favourites(const topk_draft *draft, uint32_t places,
					  uint64_t *scores)
{
	uint32_t favourites = places / PLACES_PER_FAVOURITE;
	cut least = least_cut(draft, places);

	if (!drops_a_favourite(draft, least.amount, favourites))
		return least;

	cut wider = {.bar =
					 first_left_out(&draft->entries->lower, sizeof(topk_entry),
									draft->size, favourites)};

	for (uint32_t i = 0; i < draft->size; i++)
		scores[i] = draft->entries[i].lower > wider.bar
						? TOPK_MAX_TOTAL
						: draft->entries[i].excess;
	wider.amount = first_left_out(scores, sizeof(*scores), draft->size, places);

	/* Too few keys may give up that amount, unless earlier cuts left slack. */
	return keeps_invariant(draft, wider.amount) ? wider : least;
}

/*
 * The entries that still compete for the places left. Each round gives them
 * scores: those above the first one left out win, and those equal to it go on.
 */
typedef struct contest
{
	uint32_t places;
	uint32_t count;
	uint32_t *entrants;
	uint64_t *scores;
	bool *has_won; /* by entry */
} contest;

static void
decide_round(contest *left)
{
	uint64_t tied_score = first_left_out(left->scores, sizeof(uint64_t),
										 left->count, left->places);
	uint32_t tied = 0;

	for (uint32_t i = 0; i < left->count; i++)
	{
		bool wins = left->scores[i] > tied_score;

		left->has_won[left->entrants[i]] = wins;
		left->places -= wins;
		left->entrants[tied] = left->entrants[i];
		tied += left->scores[i] == tied_score;
	}
	left->count = tied;
}

/*
 * A key's lot is its fixed hash, scrambled by the hashes of all the keys that
 * it ties with. So the same draft gives the same result, and another gives new
 * lots.
 */
static void
draw_lots(contest *left, const topk_draft *draft)
{
	const uint8_t *secret = topk_hash_secret(TOPK_HASH_FIXED);
	uint64_t salt = draft->facts.total;

	for (uint32_t i = 0; i < left->count; i++)
		salt += left->scores[i] =
			topk_hash_key(secret, draft->entries[left->entrants[i]].key);
	for (uint32_t i = 0; i < left->count; i++)
		left->scores[i] =
			topk_hash_word(secret, left->scores[i] ^ salt << 32) >>
			(32 - LOT_BITS);
}

static void
hold_contest(contest *left, const topk_draft *draft, cut plan)
{
	for (uint32_t i = 0; i < draft->size; i++)
	{
		const topk_entry *entry = &draft->entries[i];
		bool stays = (entry->excess > plan.amount) | (entry->lower > plan.bar);

		left->has_won[i] = stays;
		left->places -= stays;
		left->entrants[left->count] = i;
		left->scores[left->count] = entry->lower;
		left->count += !stays;
	}
	decide_round(left);
	draw_lots(left, draft);
	decide_round(left);
	for (uint32_t i = 0; i < left->places; i++)
		left->has_won[left->entrants[i]] = true;
}

static uint64_t
choose_space_saving_keys(topk_draft *draft, uint32_t places)
{
	contest left = {
		.places = places,
		.entrants = topk_host_allocate(draft->size * sizeof(uint32_t)),
		.scores = topk_host_allocate(draft->size * sizeof(uint64_t)),
		.has_won = topk_host_allocate(draft->size * sizeof(bool))};
	cut plan = cut_around_favourites(draft, places, left.scores);

	hold_contest(&left, draft, plan);
	for (uint32_t i = 0, kept = 0; kept < places; kept += left.has_won[i++])
		draft->entries[kept] = draft->entries[i];
	draft->size = places;
	topk_host_free(left.entrants);
	topk_host_free(left.scores);
	topk_host_free(left.has_won);
	return plan.amount;
}

static uint64_t
choose_frequent_keys(topk_draft *draft, uint32_t places)
{
	uint64_t amount = least_cut(draft, places).amount;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < draft->size; i++)
	{
		topk_entry entry = draft->entries[i];

		entry.lower -= amount;
		draft->entries[kept] = entry;
		kept += entry.excess > amount;
	}
	draft->size = kept;
	return amount;
}

void
topk_fit_draft(topk_draft *draft)
{
	uint32_t places = topk_key_limit(&draft->facts);

	if (draft->size <= places)
		return;

	uint64_t amount = draft->facts.algorithm == TOPK_SPACE_SAVING
						  ? choose_space_saving_keys(draft, places)
						  : choose_frequent_keys(draft, places);

	draft->facts.error += amount;
	for (uint32_t i = 0; i < draft->size; i++)
		draft->entries[i].excess = excess_after(&draft->entries[i], amount);
}
