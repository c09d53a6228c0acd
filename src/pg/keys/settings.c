/* Settings are changed only where they differ, which is seldom. */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/bytea.h"
#include "utils/guc.h"
#include "utils/pg_locale.h"

#include "pg/keys/settings.h"

static void
pin(int *level, const char *name, const char *value)
{
	if (*level == 0)
		*level = NewGUCNestLevel();
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
					  true, 0, false);
}

int
topk_pin_settings(unsigned settings)
{
	int level = 0;

	if (settings & TOPK_DATE_STYLE && DateStyle != USE_ISO_DATES)
		pin(&level, "datestyle", "ISO");
	if (settings & TOPK_INTERVAL_STYLE && IntervalStyle != INTSTYLE_POSTGRES)
		pin(&level, "intervalstyle", "postgres");
	if (settings & TOPK_BYTEA_OUTPUT && bytea_output != BYTEA_OUTPUT_HEX)
		pin(&level, "bytea_output", "hex");
	if (settings & TOPK_MONETARY_LOCALE && strcmp(locale_monetary, "C") != 0)
		pin(&level, "lc_monetary", "C");
	if (settings & TOPK_ARRAY_NULLS && !Array_nulls)
		pin(&level, "array_nulls", "on");
	return level;
}

void
topk_unpin_settings(int pinned)
{
	if (pinned > 0)
		AtEOXact_GUC(true, pinned);
}
