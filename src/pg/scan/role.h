/* What an aggregate is to the page scan. */
#ifndef TOPK_SCAN_ROLE_H
#define TOPK_SCAN_ROLE_H

typedef enum topk_role
{
	TOPK_OTHER_AGGREGATE,
	TOPK_COUNT,
	TOPK_MEASURE, /* a built-in aggregate of a number, a time or a boolean */
	TOPK_AGG,
	TOPK_SPACE_SAVING_AGG,
	TOPK_UNION_AGG
} topk_role;

static inline bool
topk_is_ours(topk_role role)
{
	return role >= TOPK_AGG;
}

#endif
