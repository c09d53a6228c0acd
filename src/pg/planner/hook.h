/*
 * The planner hook. It adds paths to queries that use a topk aggregate, and
 * leaves all others alone.
 *
 * The library needs no preloading. The planner asks a support function of ours
 * what the aggregate costs, and that loads the library before the hook is due.
 */
#ifndef TOPK_PLANNER_HOOK_H
#define TOPK_PLANNER_HOOK_H

extern void topk_install_planner_hook(void);

#endif
