/* Hashing a selection a column at a time, and probing for each row. */
#include "postgres.h"

#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "pg/scan/groups.h"
#include "pg/scan/operands.h"
#include "pg/varlena.h"
#include "sketch/table/hash.h"

constexpr int FIRST_SLOTS = 256;
constexpr int SLOTS_PER_GROUP = 4;
constexpr uint64 NULL_WORD = 0x9e3779b97f4a7c15;

/*
 * Each group's keys go to the temporary file in pieces. With more groups than
 * this allows, the pieces would be too small to read back quickly.
 */
constexpr int BYTES_PER_GROUP = 384;

/* How two values of a key are compared. */
typedef enum key_form
{
	AS_WORD,
	AS_BYTES,
	BY_FUNCTION
} key_form;

typedef struct group_key
{
	key_form form;
	int column;
	Datum mask; /* the bits of a word that hold its value */
	Oid collation;
	FmgrInfo hash;
	FmgrInfo equal;
} group_key;

struct topk_groups
{
	const topk_group_shape *shape;
	MemoryContext memory;
	MemoryContext scratch;
	size_t most_bytes;
	uint32 salt;
	const uint8 *secret;

	topk_group **slots;
	uint8
		*tags; /* beside each slot: some bits of its hash, or 0 if it is free */
	size_t mask;
	size_t count;
	bool is_full;
	topk_group *first;
	topk_group **last_link;

	int key_count;
	bool all_words;
	group_key keys[];
};

static key_form
form_of(Oid equality, Form_pg_attribute column)
{
	switch (equality)
	{
		case F_BOOLEQ:
		case F_CHAREQ:
		case F_INT2EQ:
		case F_INT4EQ:
		case F_INT8EQ:
		case F_OIDEQ:
		case F_ENUM_EQ:
		case F_DATE_EQ:
		case F_TIME_EQ:
		case F_TIMESTAMP_EQ:
		case F_TIMESTAMPTZ_EQ:
			return column->attbyval ? AS_WORD : BY_FUNCTION;
		case F_BYTEAEQ:
			return AS_BYTES;
		case F_TEXTEQ:
			return OidIsValid(column->attcollation) &&
						   get_collation_isdeterministic(column->attcollation)
					   ? AS_BYTES
					   : BY_FUNCTION;
		default:
			return BY_FUNCTION;
	}
}

static void
plan_key(group_key *key, TupleDesc input, int index, Oid operator)
{
	Form_pg_attribute column = TupleDescAttr(input, index);
	RegProcedure hash;
	RegProcedure same_hash;

	if (!get_op_hash_functions(operator, &hash, &same_hash))
		elog(ERROR, "could not find hash function for operator %u", operator);
	fmgr_info(hash, &key->hash);
	fmgr_info(get_opcode(operator), &key->equal);
	key->form = form_of(key->equal.fn_oid, column);
	key->column = index;
	key->collation = column->attcollation;
	if (key->form == AS_WORD)
		key->mask = ~(Datum) 0 >> 8 * (sizeof(Datum) - column->attlen);
}

/* A row whose group is not in the table seldom has to read any other group. */
TOPK_INLINE uint8
tag_of(uint32 hash)
{
	return hash >> 24 | 0x80;
}

static void
make_slots(topk_groups *groups, size_t count)
{
	if (groups->slots)
		pfree(groups->slots);
	groups->slots =
		MemoryContextAllocExtended(groups->memory, count * (sizeof(void *) + 1),
								   MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	groups->tags = (uint8 *) (groups->slots + count);
	groups->mask = count - 1;
	for (topk_group *group = groups->first; group; group = group->next)
	{
		size_t slot = group->hash & groups->mask;

		while (groups->slots[slot])
			slot = (slot + 1) & groups->mask;
		groups->slots[slot] = group;
		groups->tags[slot] = tag_of(group->hash);
	}
}

topk_groups *
topk_groups_create(const topk_group_shape *shape, size_t bytes, uint32 salt,
				   MemoryContext scratch)
{
	int count = list_length(shape->equalities);
	topk_groups *groups = palloc0(sizeof(*groups) + count * sizeof(group_key));

	*groups = (topk_groups){shape,
							CurrentMemoryContext,
							scratch,
							bytes,
							salt,
							topk_hash_secret(TOPK_HASH_FAST),
							.last_link = &groups->first,
							.key_count = count,
							.all_words = true};
	for (int i = 0; i < count; i++)
	{
		plan_key(&groups->keys[i], shape->input,
				 list_nth_int(shape->columns, i),
				 list_nth_oid(shape->equalities, i));
		groups->all_words &= groups->keys[i].form == AS_WORD;
	}
	make_slots(groups, FIRST_SLOTS);
	return groups;
}

size_t
topk_most_groups(size_t bytes)
{
	return Min(bytes / BYTES_PER_GROUP, PG_INT32_MAX / SLOTS_PER_GROUP);
}

topk_group *
topk_first_group(const topk_groups *groups)
{
	return groups->first;
}

TOPK_INLINE uint64
word_of(topk_groups *groups, group_key *key, key_form form, Datum value)
{
	if (form == AS_WORD)
		return value & key->mask;

	uint64 word = form == AS_BYTES
					  ? topk_hash_key(groups->secret, topk_varlena_bytes(value))
					  : DatumGetUInt32(FunctionCall1Coll(
							&key->hash, key->collation, value));

	topk_tidy(groups->scratch);
	return word;
}

TOPK_INLINE void
mix_column(topk_groups *groups, group_key *key, key_form form,
		   const topk_column *column, topk_selection rows, uint32 *hashes)
{
	const uint8 *secret = groups->secret;

	for (int i = 0; i < rows.count; i++)
	{
		int row = rows.rows[i];
		uint64 word = topk_is_null(column, row)
						  ? NULL_WORD
						  : word_of(groups, key, form, column->values[row]);

		hashes[row] = topk_hash_word(secret, word ^ (uint64) hashes[row] << 32);
	}
}

static void
hash_rows(topk_groups *groups, const topk_column **columns, topk_selection rows,
		  uint32 *hashes)
{
	for (int i = 0; i < rows.count; i++)
		hashes[rows.rows[i]] = groups->salt;
	for (group_key *key = groups->keys; key < groups->keys + groups->key_count;
		 key++)
		if (key->form == AS_WORD)
			mix_column(groups, key, AS_WORD, columns[key->column], rows,
					   hashes);
		else
			mix_column(groups, key, key->form, columns[key->column], rows,
					   hashes);
}

TOPK_INLINE bool
values_are_equal(topk_groups *groups, group_key *key, key_form form, Datum a,
				 Datum b)
{
	if (form == AS_WORD)
		return ((a ^ b) & key->mask) == 0;

	bool equal =
		form == AS_BYTES
			? topk_bytes_equal(topk_varlena_bytes(a), topk_varlena_bytes(b))
			: DatumGetBool(
				  FunctionCall2Coll(&key->equal, key->collation, a, b));

	topk_tidy(groups->scratch);
	return equal;
}

TOPK_INLINE bool
is_group_of(topk_groups *groups, bool all_words, const topk_group *group,
			const topk_column **columns, int row)
{
	for (int i = 0; i < groups->key_count; i++)
	{
		group_key *key = &groups->keys[i];
		NullableDatum value = topk_column_value(columns[key->column], row);

		if (value.isnull != group->values[i].isnull ||
			(!value.isnull &&
			 !values_are_equal(groups, key, all_words ? AS_WORD : key->form,
							   value.value, group->values[i].value)))
			return false;
	}
	return true;
}

/*
 * Once a group has been left out, all later ones must be, or it could be split.
 */
[[gnu::noinline]] static topk_group *
add_group(topk_groups *groups, size_t slot, uint32 hash,
		  const topk_column **columns, int row)
{
	groups->is_full = groups->count >= topk_most_groups(groups->most_bytes) ||
					  (groups->count > 0 &&
					   groups->memory->mem_allocated > groups->most_bytes);
	if (groups->is_full)
		return nullptr;

	MemoryContext previous = MemoryContextSwitchTo(groups->memory);
	topk_group *group = palloc0(groups->shape->bytes);
	ListCell *cell;

	group->hash = hash;
	foreach (cell, groups->shape->columns)
	{
		Form_pg_attribute type =
			TupleDescAttr(groups->shape->input, lfirst_int(cell));
		NullableDatum value = topk_column_value(columns[lfirst_int(cell)], row);

		if (!value.isnull)
			value.value = datumCopy(value.value, type->attbyval, type->attlen);
		group->values[foreach_current_index(cell)] = value;
	}
	MemoryContextSwitchTo(previous);
	*groups->last_link = groups->slots[slot] = group;
	groups->tags[slot] = tag_of(hash);
	groups->last_link = &group->next;
	if (++groups->count * SLOTS_PER_GROUP > groups->mask + 1)
		make_slots(groups, 2 * (groups->mask + 1));
	return group;
}

TOPK_INLINE void
probe_rows(topk_groups *groups, bool all_words, const topk_column **columns,
		   topk_selection rows, topk_grouping *found)
{
	for (int i = 0; i < rows.count; i++)
	{
		int row = rows.rows[i];
		uint32 hash = found->hashes[row];
		size_t slot = hash & groups->mask;

		while (groups->tags[slot] &&
			   !(groups->tags[slot] == tag_of(hash) &&
				 is_group_of(groups, all_words, groups->slots[slot], columns,
							 row)))
			slot = (slot + 1) & groups->mask;

		topk_group *group = likely(groups->tags[slot]) ? groups->slots[slot]
							: groups->is_full
								? nullptr
								: add_group(groups, slot, hash, columns, row);

		found->left_out += !group;
		found->of[row] = group;
	}
}

/* Datums that are the same, even as pointers, are certainly equal. */
static bool
has_one_key(const topk_groups *groups, const topk_column **columns,
			topk_selection rows)
{
	for (int key = 0; key < groups->key_count; key++)
	{
		const topk_column *column = columns[groups->keys[key].column];
		Datum first = column->values[rows.rows[0]];

		if (column->has_nulls)
			return false;
		for (int i = rows.count - 1; i > 0; i--)
			if (column->values[rows.rows[i]] != first)
				return false;
	}
	return true;
}

static void
look_up(topk_groups *groups, const topk_column **columns, topk_selection rows,
		topk_grouping *found)
{
	MemoryContext previous = MemoryContextSwitchTo(groups->scratch);

	found->left_out = 0;
	hash_rows(groups, columns, rows, found->hashes);
	if (groups->all_words)
		probe_rows(groups, true, columns, rows, found);
	else
		probe_rows(groups, false, columns, rows, found);
	MemoryContextSwitchTo(previous);
}

void
topk_find_groups(topk_groups *groups, const topk_rows *rows,
				 topk_grouping *found)
{
	topk_group **new_groups = groups->last_link;

	found->only = nullptr;
	if (has_one_key(groups, rows->columns, rows->selection))
	{
		look_up(groups, rows->columns,
				(topk_selection){rows->selection.rows, 1}, found);
		found->only = found->of[rows->selection.rows[0]];
	}
	if (!found->only)
		look_up(groups, rows->columns, rows->selection, found);
	found->first_new = *new_groups;
}
