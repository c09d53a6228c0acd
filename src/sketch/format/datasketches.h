/*
 * Apache DataSketches' image of a frequent-strings sketch, little-endian:
 *
 *		 0	8-byte words of preamble: 1 if empty, else 4
 *		 1	serial version, 1
 *		 2	family, 10
 *		 3	lg_max: the capacity's exponent, at least 3
 *		 4	lg_cur: the exponent of the map in use
 *		 5	flags: 1, 4 or 5 if empty, else 0
 *		 6	unused; an empty image ends at 8
 *		 8	u32 items, and 4 unused bytes
 *		16	u64 total
 *		24	u64 error
 *		32	each item's u64 count, which is its excess
 *			each item's u32 length and key
 */
#ifndef TOPK_DATASKETCHES_H
#define TOPK_DATASKETCHES_H

#include "sketch/format/draft.h"

/*
 * Gives an unsorted draft, which borrows its keys from the image and may break
 * the invariant. The caller frees it, whatever the status.
 */
extern topk_status topk_datasketches_read(topk_bytes image, topk_draft *draft);

/* The draft must be of frequent items. */
extern topk_bytes topk_datasketches_write(const topk_draft *draft);

#endif
