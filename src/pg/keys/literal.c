/* We read a time as several unlike sessions would, and see if they agree. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "pg/keys/attempt.h"
#include "pg/keys/literal.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"

typedef struct session
{
	int date_order;
	int interval_style;
	long zone_offset; /* in seconds */
} session;

static const session unlike_sessions[] = {
	{DATEORDER_MDY, INTSTYLE_POSTGRES, 0},
	{DATEORDER_DMY, INTSTYLE_SQL_STANDARD, SECS_PER_HOUR},
	{DATEORDER_YMD, INTSTYLE_POSTGRES, 0},
};

typedef struct reading
{
	topk_literal_type *literals;
	char *text;
	const session *as;
	Datum value;
} reading;

topk_dependence
topk_dependence_of(Oid type)
{
	if (type == DATEOID || type == TIMEOID || type == TIMETZOID ||
		type == TIMESTAMPOID || type == TIMESTAMPTZOID)
		return TOPK_ON_CALENDAR;
	if (type == INTERVALOID)
		return TOPK_ON_INTERVAL_STYLE;
	if (type_is_multirange(type))
		return topk_dependence_of(get_multirange_range(type));
	if (type_is_range(type))
		return topk_dependence_of(getBaseType(get_range_subtype(type)));

	/* These are regclass and its kin. */
	if (type != OIDOID && type != INT4OID && IsBinaryCoercible(type, OIDOID))
		return TOPK_ON_SEARCH_PATH;
	return TOPK_INDEPENDENT;
}

void
topk_literal_type_init(topk_literal_type *literals, Oid type)
{
	Oid input;

	literals->type = type;
	literals->dependence = topk_dependence_of(type);
	getTypeInputInfo(type, &input, &literals->input_parameter);
	fmgr_info(input, &literals->input);
}

static Datum
call_input(topk_literal_type *literals, char *text)
{
	return InputFunctionCall(&literals->input, text, literals->input_parameter,
							 -1);
}

/* Going through the settings' names would cost several times the reading. */
static void
read_as_session(void *argument)
{
	reading *self = argument;
	int date_order = DateOrder;
	int interval_style = IntervalStyle;
	pg_tz *zone = session_timezone;

	session_timezone = pg_tzset_offset(self->as->zone_offset);
	DateOrder = self->as->date_order;
	IntervalStyle = self->as->interval_style;
	PG_TRY();
	{
		self->value = call_input(self->literals, self->text);
	}
	PG_FINALLY();
	{
		session_timezone = zone;
		DateOrder = date_order;
		IntervalStyle = interval_style;
	}
	PG_END_TRY();
}

/* Leaves a value in the reading, or else raises the type's own error. */
static void
read_as_any_session(reading *self)
{
	for (self->as = unlike_sessions + lengthof(unlike_sessions) - 1;
		 self->as > unlike_sessions; self->as--)
		if (topk_attempt(read_as_session, self))
			return;
	read_as_session(self);
}

static bool
sessions_agree(const reading *first)
{
	reading other = *first;
	int16 length;
	bool by_value;

	get_typlenbyval(first->literals->type, &length, &by_value);
	for (other.as = unlike_sessions;
		 other.as < unlike_sessions + lengthof(unlike_sessions); other.as++)
		if (other.as != first->as &&
			!(topk_attempt(read_as_session, &other) &&
			  datumIsEqual(first->value, other.value, by_value, length)))
			return false;
	return true;
}

/*
 * A word that is no keyword is a zone's abbreviation, which a setting defines.
 */
static bool
is_fixed_word(char *word)
{
	static const char *const others[] = {"z", "zulu", "utc", "gmt", "empty"};
	int meaning;
	int type = DecodeSpecial(0, word, &meaning);

	for (size_t i = 0; i < lengthof(others); i++)
		if (strcmp(word, others[i]) == 0)
			return true;
	if (type == RESERV)
		return meaning != DTK_NOW && meaning != DTK_TODAY &&
			   meaning != DTK_TOMORROW && meaning != DTK_YESTERDAY;
	return type != UNKNOWN_FIELD;
}

static bool
has_only_fixed_words(const char *text)
{
	char *at = downcase_identifier(text, (int) strlen(text), false, false);

	while (*(at += strcspn(at, LETTERS)))
	{
		size_t length = strspn(at, LETTERS);

		/* The full name of a zone, such as Europe/Berlin, is fixed. */
		if (at[length] == '/')
			length = strcspn(at, " \",");
		else if (!is_fixed_word(pnstrdup(at, length)))
			return false;
		at += length;
	}
	return true;
}

static void
refuse(const topk_literal_type *literals, const char *advice)
{
	char *type = format_type_be(literals->type);

	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("meaning of the key as %s depends on the session", type),
			errhint("%s, or cast the key to %s yourself.", advice, type));
}

Datum
topk_read_literal(topk_literal_type *literals, char *text)
{
	topk_dependence dependence = literals->dependence;
	reading self = {literals, text};

	if (dependence == TOPK_ON_SEARCH_PATH && text[strspn(text, DIGITS)])
		refuse(literals, "Count OIDs");
	if (dependence == TOPK_INDEPENDENT || dependence == TOPK_ON_SEARCH_PATH)
		return call_input(literals, text);
	read_as_any_session(&self);
	if (dependence == TOPK_ON_INTERVAL_STYLE && !sessions_agree(&self))
		refuse(literals, "Give each field its own sign");
	if (dependence == TOPK_ON_CALENDAR &&
		!(sessions_agree(&self) && has_only_fixed_words(text)))
		refuse(literals,
			   "Write it in ISO style with any zone as an offset, as in "
			   "'2027-01-31 12:00+01'");
	return self.value;
}

Datum
topk_read_literal_somehow(topk_literal_type *literals, char *text)
{
	reading self = {literals, text};

	if (literals->dependence == TOPK_INDEPENDENT)
		return call_input(literals, text);
	read_as_any_session(&self);
	return self.value;
}
