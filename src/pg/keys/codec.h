/*
 * A codec takes the keys of one SQL type to bytes. Two keys get the same bytes
 * exactly when GROUP BY would put them in one group.
 *
 * A key has two forms. Its "counted" form is binary and cheap to make, and an
 * aggregate makes it for every row. Its "printed" form is what a sketch holds:
 * one canonical text, whatever the session's settings, or for bytea the bytes
 * themselves. An aggregate prints only the keys that it still holds at the end.
 */
#ifndef TOPK_PG_CODEC_H
#define TOPK_PG_CODEC_H

#include "lib/stringinfo.h"

#include "pg/varlena.h"
#include "sketch/model.h"

/* How to get the counted form of a datum. */
typedef enum topk_layout
{
	TOPK_LAYOUT_VARLENA, /* it is the varlena's data */
	TOPK_LAYOUT_FIXED,	 /* it is the bytes that the datum points to */
	TOPK_LAYOUT_INTEGER, /* it is the datum, widened to 64 bits */
	TOPK_LAYOUT_COMPUTED /* call the codec's count function */
} topk_layout;

/* What the counted form is, where it needs no printing. */
typedef enum topk_verbatim
{
	TOPK_NOT_VERBATIM,
	TOPK_VERBATIM_TEXT,
	TOPK_VERBATIM_BYTES
} topk_verbatim;

typedef struct topk_codec topk_codec;

struct topk_codec
{
	topk_layout layout;
	topk_verbatim verbatim;
	int16 length;	/* of the type, as in pg_type */
	bool by_value;	/* likewise */
	uint8 growth;	/* the least that printing lengthens a key by */
	uint8 settings; /* those that affect its text: see settings.h */
	Oid type;		/* never a domain */

	/* The result may lie in the codec, and then lasts until the next call. */
	topk_bytes (*count)(topk_codec *codec, Datum datum);

	/* Returns text in the server's encoding. The settings must be pinned. */
	char *(*print)(topk_codec *codec, topk_bytes counted);

	/* Appends the kind: see kinds.h. */
	void (*describe)(const topk_codec *codec, StringInfo kind);
};

/* Room for the counted form of a key whose layout is TOPK_LAYOUT_INTEGER. */
typedef struct topk_word
{
	uint8 bytes[sizeof(uint64)];
} topk_word;

/*
 * Makes a codec in the current memory context. Raises an error for a type or a
 * collation whose equality topk cannot honour.
 */
extern topk_codec *topk_codec_create(Oid type, Oid collation);

/* Whether that would succeed, and no later key could be refused. */
extern bool topk_is_key_type(Oid type, Oid collation);

/* The two errors of topk_codec_create(). */
extern void topk_refuse_type(Oid type);
extern void topk_check_collation(Oid collation);

/* The parts of topk_codec_create(). Each takes a type that is no domain. */
extern topk_codec *topk_scalar_codec(Oid type, Oid collation);
extern bool topk_is_scalar_key_type(Oid type, Oid collation);
extern topk_codec *topk_array_codec(Oid type, Oid collation);
extern topk_codec *topk_row_codec(Oid type);

/* The kind that a sketch of these keys records. It is empty for text. */
extern topk_bytes topk_codec_kind(const topk_codec *codec);

/*
 * Printing takes a pair of calls around it. The first returns a map that prints
 * counted keys into the current memory context, or nullptr if they need
 * nothing.
 */
typedef struct topk_printer
{
	topk_key_map map;
	topk_codec *codec;
	MemoryContext scratch;
	int pinned;
} topk_printer;

extern const topk_key_map *topk_begin_printing(topk_printer *printer,
											   topk_codec *codec);
extern void topk_end_printing(topk_printer *printer);

/* The value that has a counted form. The layout must not be computed. */
extern Datum topk_datum_of(const topk_codec *codec, topk_bytes counted);

/* Counts and prints a single key. The result may point into the datum. */
extern topk_bytes topk_print_datum(topk_codec *codec, Datum datum);

/* Whether topk_counted_key() needs no call and no memory for this datum. */
TOPK_INLINE bool
topk_key_is_at_hand(const topk_codec *codec, Datum datum)
{
	return codec->layout == TOPK_LAYOUT_VARLENA
			   ? !topk_is_toasted(datum)
			   : codec->layout != TOPK_LAYOUT_COMPUTED;
}

/* The result can point into the datum, the word or the codec. */
TOPK_INLINE topk_bytes
topk_counted_key(topk_codec *codec, Datum datum, topk_word *word)
{
	if (codec->layout == TOPK_LAYOUT_VARLENA)
		return topk_varlena_bytes(datum);
	if (codec->layout == TOPK_LAYOUT_INTEGER)
	{
		topk_store_64(word->bytes, topk_widen(datum, codec->length));
		return (topk_bytes) {word->bytes, sizeof(word->bytes)};
	}
	if (codec->layout == TOPK_LAYOUT_FIXED)
		return (topk_bytes) {(const uint8 *) DatumGetPointer(datum),
							 codec->length};
	return codec->count(codec, datum);
}

#endif
