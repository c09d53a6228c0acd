/*
 * What differs between PostgreSQL's major versions.
 *
 * Headers can also be of a newer minor release than the server. So we avoid
 * inline functions that have gained calls there, such as heap_getattr().
 */
#ifndef TOPK_PG_VERSIONS_H
#define TOPK_PG_VERSIONS_H

#if PG_VERSION_NUM >= 150000
#define TOPK_RESERVE_SETTINGS(prefix) MarkGUCPrefixReserved(prefix)
#else
#define TOPK_RESERVE_SETTINGS(prefix) EmitWarningsOnPlaceholders(prefix)
#endif

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"

#define TOPK_CHECK_EXECUTE(function, role)                                     \
	object_aclcheck(ProcedureRelationId, function, role, ACL_EXECUTE)
#define TOPK_DECODE_ABBREVIATION(name, type, offset, zone)                     \
	DecodeTimezoneAbbrev(0, name, type, offset, zone, &(DateTimeErrorExtra) {})
#define TOPK_GROUP_CLAUSE(root) ((root)->processed_groupClause)
#define TOPK_TUPLES_RETURNED(statistics) ((statistics)->counts.tuples_returned)
#define TOPK_TREE_CALLBACK(result, function) (function)
#else
#define TOPK_CHECK_EXECUTE(function, role)                                     \
	pg_proc_aclcheck(function, role, ACL_EXECUTE)
#define TOPK_DECODE_ABBREVIATION(name, type, offset, zone)                     \
	(*(type) = DecodeTimezoneAbbrev(0, name, offset, zone))
#define TOPK_GROUP_CLAUSE(root) ((root)->parse->groupClause)
#define TOPK_TUPLES_RETURNED(statistics)                                       \
	((statistics)->t_counts.t_tuples_returned)

/* The tree walkers declare their callbacks with (), which in C23 is (void). */
#define TOPK_TREE_CALLBACK(result, function)                                   \
	((result (*)(void))(pg_funcptr_t) (function))

/* Before version 16 every error is hard. */
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#define hex_decode_safe(from, length, to, context) hex_decode(from, length, to)
#define SOFT_ERROR_OCCURRED(context) false
#endif

#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"

#define TOPK_COST_SORT(path, root, keys, ...)                                  \
	cost_sort(path, root, keys, (path)->disabled_nodes, __VA_ARGS__)
#define TOPK_DISABLED_NODES(path) ((path)->disabled_nodes)
#define TOPK_COPY_DISABLED_NODES(to, from)                                     \
	((to)->disabled_nodes = (from)->disabled_nodes)

/* The range table has an entry for GROUP BY, which is not a table. */
#define TOPK_EXPLAINED_TABLES(explain) ((explain)->rtable_size)
#else
#define TOPK_COST_SORT(...) cost_sort(__VA_ARGS__)
#define TOPK_DISABLED_NODES(path) 0
#define TOPK_COPY_DISABLED_NODES(to, from) ((void) 0)
#define TOPK_EXPLAINED_TABLES(explain) list_length((explain)->rtable)
#endif

#endif
