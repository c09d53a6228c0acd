/* How the core reports a failure. */
#ifndef TOPK_STATUS_H
#define TOPK_STATUS_H

typedef enum topk_code
{
	TOPK_OK,
	TOPK_MALFORMED,
	TOPK_TOTAL_OVERFLOW,
	TOPK_TOO_LARGE,
	TOPK_MISMATCH,
	TOPK_TOO_FINE,
	TOPK_TOO_COARSE,
	TOPK_REPEATED_KEY,
	TOPK_NOT_PORTABLE
} topk_code;

typedef struct [[nodiscard]] topk_status
{
	topk_code code;
	const char *rule; /* for TOPK_MALFORMED: what is wrong with the bytes */
} topk_status;

static inline topk_status
topk_status_of(topk_code code)
{
	return (topk_status) {.code = code};
}

static inline topk_status
topk_ok(void)
{
	return topk_status_of(TOPK_OK);
}

static inline topk_status
topk_malformed(const char *rule)
{
	return (topk_status) {TOPK_MALFORMED, rule};
}

static inline bool
topk_failed(topk_status status)
{
	return status.code != TOPK_OK;
}

#endif
