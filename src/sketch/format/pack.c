/* From a frame to its packed form. */
#include "sketch/format/packed.h"

#include <zstd.h>

#include "sketch/format/draft.h"
#include "sketch/table/hash.h"

constexpr int LEVEL = 1;

/* The first section serves a top 10, and each later one is this much longer. */
constexpr int FIRST_ENTRIES = 32;
constexpr int GROWTH = 32;

/* These keep the head within one TOAST chunk, and each call of zstd short. */
constexpr int FIRST_KEY_BYTES = 1600;
constexpr size_t MOST_SECTION_BYTES = 1 << 20;

/* On less, zstd would take long and gain little. */
constexpr int LEAST_COMPRESSED_BYTES = 320;

constexpr int NUMBERS_PER_SECTION = 4;
constexpr int NUMBERS_IN_HEAD = 6;

typedef struct section
{
	const topk_entry *entries;
	size_t count;
	size_t key_bytes;
	size_t plain_bytes;
	uint8_t *stored;
	size_t stored_bytes;
} section;

TOPK_INLINE uint8_t *
put_number(uint8_t *at, uint64_t number)
{
	for (; TOPK_UNLIKELY(number >= 0x80); number >>= 7)
		*at++ = number | 0x80;
	*at = number;
	return at + 1;
}

static uint8_t *
put_bytes(uint8_t *at, topk_bytes bytes)
{
	return (uint8_t *) memcpy(at, bytes.data, bytes.length) + bytes.length;
}

uint32_t
topk_packed_checksum(topk_bytes bytes)
{
	return XXH3_64bits(bytes.data, bytes.length);
}

static uint8_t *
put_checksum(const uint8_t *start, uint8_t *end)
{
	topk_store_32(end, topk_packed_checksum((topk_bytes){start, end - start}));
	return end + TOPK_PACKED_CHECK_BYTES;
}

TOPK_INLINE size_t
shared_prefix(topk_bytes a, topk_bytes b)
{
	size_t most = topk_min(a.length, b.length);
	size_t at = 0;

	for (; at + 8 <= most; at += 8)
	{
		uint64_t difference =
			topk_load_64(a.data + at) ^ topk_load_64(b.data + at);

		if (difference)
			return at + __builtin_ctzll(difference) / 8;
	}
	while (at < most && a.data[at] == b.data[at])
		at++;
	return at;
}

/* Entries that tie are in the order of their keys, so neighbours share much. */
static uint8_t *
put_keys(uint8_t *at, const section *part, uint8_t **suffixes)
{
	const topk_entry *entries = part->entries;
	uint32_t *shared = topk_host_allocate(part->count * sizeof(*shared));

	for (size_t i = 0; i < part->count; i++)
	{
		shared[i] =
			i > 0 ? shared_prefix(entries[i - 1].key, entries[i].key) : 0;
		at = put_number(at, shared[i]);
	}
	for (size_t i = 0; i < part->count; i++)
		at = put_number(at, entries[i].key.length);
	*suffixes = at;
	for (size_t i = 0; i < part->count; i++)
	{
		topk_bytes suffix = {entries[i].key.data + shared[i],
							 entries[i].key.length - shared[i]};

		topk_bytes_copy_padded(at, suffix);
		at += suffix.length;
	}
	topk_host_free(shared);
	return at;
}

static uint8_t *
put_counts(uint8_t *at, const section *part, const topk_facts *facts)
{
	const topk_entry *entries = part->entries;

	for (size_t i = 0; i < part->count; i++)
		at = put_number(at, i > 0 ? entries[i - 1].excess - entries[i].excess
								  : entries[i].excess);
	for (size_t i = 0; topk_packs_gaps(facts) && i < part->count; i++)
		at =
			put_number(at, entries[i].excess + facts->error - entries[i].lower);
	return at;
}

/*
 * The numbers and the suffixes go in separate blocks, so that each gets a code
 * of its own. Returns 0 if the result would not fit.
 */
static size_t
compress(ZSTD_outBuffer out, const uint8_t *plain, size_t number_bytes,
		 size_t bytes)
{
	static ZSTD_CCtx *context = nullptr;
	ZSTD_inBuffer in = {plain, number_bytes, 0};

	if (!context)
		context = ZSTD_createCCtx();
	TOPK_ASSERT(context);
	ZSTD_CCtx_reset(context, ZSTD_reset_session_only);
	ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
	ZSTD_CCtx_setPledgedSrcSize(context, bytes);
	if (ZSTD_compressStream2(context, &out, &in, ZSTD_e_flush) != 0)
		return 0;
	in.size = bytes;
	return ZSTD_compressStream2(context, &out, &in, ZSTD_e_end) == 0 ? out.pos
																	 : 0;
}

/* Compression has to save an eighth, or it would not repay each read. */
static void
encode(section *part, const topk_facts *facts)
{
	uint8_t *plain = topk_host_allocate(part->count * TOPK_MOST_NUMBER_BYTES +
										part->key_bytes + TOPK_COPY_PADDING);
	uint8_t *suffixes;
	size_t bytes =
		put_keys(put_counts(plain, part, facts), part, &suffixes) - plain;

	part->stored = plain;
	part->stored_bytes = part->plain_bytes = bytes;
	if (bytes <= LEAST_COMPRESSED_BYTES)
		return;

	ZSTD_outBuffer out = {topk_host_allocate(bytes), bytes - bytes / 8, 0};
	size_t compressed = compress(out, plain, suffixes - plain, bytes);

	if (compressed > 0)
	{
		part->stored = out.dst;
		part->stored_bytes = compressed;
	}
	topk_host_free(compressed > 0 ? plain : out.dst);
	topk_host_note_work(part->count);
}

/* Only the first section can be empty, when the first key is long. */
static section
next_section(const topk_draft *draft, size_t done, bool is_first)
{
	section part = {.entries = draft->entries + done};
	size_t most = topk_min(topk_max(done * (GROWTH - 1), FIRST_ENTRIES),
						   draft->size - done);

	for (; part.count < most; part.count++)
	{
		size_t key_bytes = part.key_bytes + part.entries[part.count].key.length;

		if (is_first
				? key_bytes > FIRST_KEY_BYTES
				: part.count > 0 && key_bytes + part.count > MOST_SECTION_BYTES)
			break;
		part.key_bytes = key_bytes;
	}
	return part;
}

/* All of the head that follows its length, up to the first section. */
static uint8_t *
put_facts(uint8_t *at, const topk_draft *draft, const section *parts,
		  size_t count)
{
	at = put_number(at, draft->facts.capacity);
	at = put_number(at, draft->facts.total);
	if (draft->facts.error > 0)
		at = put_number(at, draft->facts.error);
	if (draft->kind.length > 0)
		at = put_bytes(put_number(at, draft->kind.length), draft->kind);
	at = put_number(at, count);
	for (const section *part = parts; part < parts + count; part++)
	{
		at = put_number(put_number(at, part->count), part->key_bytes);
		at = put_number(put_number(at, part->plain_bytes), part->stored_bytes);
	}
	return at;
}

static uint8_t
first_byte(const topk_header *header)
{
	return TOPK_PACKED_VERSION |
		   (header->facts.algorithm == TOPK_SPACE_SAVING
				? TOPK_PACKED_SPACE_SAVING
				: 0) |
		   (header->count_bytes == TOPK_WIDE_COUNT_BYTES ? TOPK_PACKED_WIDE
														 : 0) |
		   (header->facts.error > 0 ? TOPK_PACKED_HAS_ERROR : 0) |
		   (header->kind_bytes > 0 ? TOPK_PACKED_HAS_KIND : 0);
}

static topk_bytes
assemble(const topk_header *header, const topk_draft *draft,
		 const section *parts, size_t count)
{
	size_t room =
		draft->kind.length +
		(NUMBERS_IN_HEAD + count * NUMBERS_PER_SECTION) * TOPK_LONGEST_VARINT;
	uint8_t *facts = topk_host_allocate(room);
	size_t fact_bytes = put_facts(facts, draft, parts, count) - facts;

	for (size_t i = 0; i < count; i++)
		room += parts[i].stored_bytes + TOPK_PACKED_CHECK_BYTES;

	uint8_t *packed = topk_host_allocate(room);
	uint8_t *at = put_number(packed + 1, fact_bytes + parts[0].stored_bytes);
	uint8_t *checked = packed;

	packed[0] = first_byte(header);
	at = put_bytes(at, (topk_bytes){facts, fact_bytes});
	topk_host_free(facts);
	for (size_t i = 0; i < count; i++)
	{
		checked = at = put_checksum(
			checked, put_bytes(at, (topk_bytes){parts[i].stored,
												parts[i].stored_bytes}));
		topk_host_free(parts[i].stored);
	}
	return (topk_bytes){packed, at - packed};
}

topk_bytes
topk_pack(topk_bytes frame)
{
	topk_view view;
	topk_draft draft;
	section *parts = topk_host_allocate(sizeof(*parts));
	size_t count = 0;

	TOPK_ASSERT(!topk_failed(topk_view_open(&view, frame)) &&
				!topk_failed(topk_draft_from_view(&draft, view)));
	for (size_t done = 0; count == 0 || done < draft.size;
		 done += parts[count++].count)
	{
		parts = topk_host_resize(parts, (count + 1) * sizeof(*parts));
		parts[count] = next_section(&draft, done, count == 0);
		encode(&parts[count], &draft.facts);
	}

	topk_bytes packed = assemble(&view.header, &draft, parts, count);

	topk_host_free(parts);
	topk_draft_free(&draft);
	return packed;
}
