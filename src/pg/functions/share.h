/* From a share of the total to a whole-number threshold. */
#ifndef TOPK_PG_SHARE_H
#define TOPK_PG_SHARE_H

#include "sketch/model.h"

/* The highest count that is not above the share; at least the error. */
extern uint64 topk_share_threshold(double share, const topk_facts *facts);

#endif
