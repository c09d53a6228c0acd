/* Where the core's statuses become errors. */
#ifndef TOPK_PG_ERRORS_H
#define TOPK_PG_ERRORS_H

#include "nodes/nodes.h"

#include "pg/versions.h"
#include "sketch/model.h"
#include "sketch/base/status.h"

/* What a status is about. Each field is needed only by some statuses. */
typedef struct topk_subject
{
	const char *input; /* what the user gave; nullptr for a stored value */
	Node *soft_errors;
	const topk_facts *facts;
	const topk_facts *other_facts;
} topk_subject;

/* Returns only where the subject takes soft errors. */
extern void topk_report(topk_status status, const topk_subject *subject);

#define topk_check_about(status, ...)                                          \
	do                                                                         \
	{                                                                          \
		topk_status checked = (status);                                        \
                                                                               \
		if (unlikely(topk_failed(checked)))                                    \
			topk_report(checked, &(topk_subject) {__VA_ARGS__});               \
	} while (0)

#define topk_check(status) topk_check_about(status, .input = nullptr)

static inline const char *
topk_algorithm_name(topk_algorithm algorithm)
{
	return algorithm == TOPK_SPACE_SAVING ? "space_saving" : "frequent_items";
}

#endif
