/*
 * The planner hook. It adds paths to queries that use a topk aggregate. With
 * topk.enable_top_n on, it also does to those that ask for their heaviest
 * groups.
 *
 * The aggregates need no preloading. The planner asks a support function of
 * ours what the aggregate costs, and that loads the library before the hook is
 * due.
 */
#ifndef TOPK_PLANNER_HOOK_H
#define TOPK_PLANNER_HOOK_H

extern void topk_install_planner_hook(void);

#endif
