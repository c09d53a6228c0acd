/* What our custom nodes have in common. */
#ifndef TOPK_SCAN_NODES_H
#define TOPK_SCAN_NODES_H

#include "nodes/extensible.h"

/* A target list of copies of some expressions, for a scan tuple. */
extern List *topk_targets_of(List *expressions);

extern void topk_rescan_children(CustomScanState *node);
extern void topk_end_children(CustomScanState *node);

/* Returns a row that is like the node's scan tuple, after any projection. */
extern TupleTableSlot *topk_pass_on(CustomScanState *node, TupleTableSlot *row);

#endif
