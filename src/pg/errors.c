/* The wording and SQLSTATE of each status. */
#include "postgres.h"

#include "pg/errors.h"
#include "sketch/format/frame.h"

static void
report_malformed(const char *rule, const topk_subject *subject)
{
	if (!subject->input)
		ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
				errmsg("stored topk sketch is damaged: %s", rule));
	errsave(subject->soft_errors,
			errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
			errmsg("invalid %s: %s", subject->input, rule));
}

static void
report_mismatch(const topk_facts *a, const topk_facts *b)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("cannot union a %s sketch of capacity %u with a %s sketch "
				   "of capacity %u",
				   topk_algorithm_name(a->algorithm), a->capacity,
				   topk_algorithm_name(b->algorithm), b->capacity),
			a->algorithm == b->algorithm
				? errhint("Use topk_resize to bring both to the smaller n or "
						  "the larger epsilon.")
				: errhint("Use topk_resize with the same n on both, as in "
						  "topk_resize(sketch, 100)."));
}

static void
report_too_fine(const topk_facts *facts)
{
	uint32 n = topk_divisor(facts) / TOPK_SLOTS_PER_LISTED_KEY;

	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg("cannot resize sketch to a finer accuracy"),
		errdetail("Its error of %llu is more than the new size allows.",
				  (unsigned long long) facts->error),
		n > 0 ? errhint("An n of up to %u works, and so does a larger epsilon.",
						n)
			  : errhint(
					"Resize the finer sketches to a larger epsilon instead."));
}

void
topk_report(topk_status status, const topk_subject *subject)
{
	switch (status.code)
	{
		case TOPK_OK:
			break;
		case TOPK_MALFORMED:
			report_malformed(status.rule, subject);
			break;
		case TOPK_MISMATCH:
			report_mismatch(subject->facts, subject->other_facts);
			break;
		case TOPK_TOTAL_OVERFLOW:
			ereport(
				ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("total of topk sketch is out of range for type bigint"));
			break;
		case TOPK_TOO_LARGE:
			errsave(subject->soft_errors,
					errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("topk sketch would exceed %d MB", TOPK_MAX_FRAME_MB),
					errhint("Hold fewer keys, or count digests of long keys."));
			break;
		case TOPK_TOO_FINE:
			report_too_fine(subject->facts);
			break;
		case TOPK_TOO_COARSE:
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot export this sketch of one slot"),
				errdetail("Its error is more than any frequent-items sketch "
						  "can have."),
				errhint("Build sketches for export with two slots or more."));
			break;
		case TOPK_REPEATED_KEY:
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("two different topk keys have the same text"),
					errhint("Cast the key to text."));
			break;
		case TOPK_NOT_PORTABLE:
			ereport(
				ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("counts are out of range for the portable frame"),
				errdetail("It holds counts below 2^32 and totals below 2^53."),
				errhint(
					"Use topk_to_datasketches, or weights in larger units."));
			break;
	}
}
