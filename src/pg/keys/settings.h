/*
 * Some input and output functions obey the session's settings. A key's text
 * must not, so we pin those settings to one value while we call them.
 */
#ifndef TOPK_PG_SETTINGS_H
#define TOPK_PG_SETTINGS_H

typedef enum topk_setting
{
	TOPK_DATE_STYLE = 1 << 0,
	TOPK_INTERVAL_STYLE = 1 << 1,
	TOPK_BYTEA_OUTPUT = 1 << 2,
	TOPK_MONETARY_LOCALE = 1 << 3,
	TOPK_ARRAY_NULLS = 1 << 4
} topk_setting;

constexpr int TOPK_ALL_SETTINGS = (TOPK_ARRAY_NULLS << 1) - 1;

/* Returns what to pass to topk_unpin_settings(). An error unpins them too. */
extern int topk_pin_settings(unsigned settings);
extern void topk_unpin_settings(int pinned);

#endif
