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
 *		32	each item's u64 stored count
 *			each item's u32 length and key
 */
#ifndef TOPK_DATASKETCHES_H
#define TOPK_DATASKETCHES_H

#include "sketch.h"

/*
 * Gives a settled draft, whose keys are in the sketch. The caller frees both,
 * whatever the status.
 */
extern topk_status topk_datasketches_read(topk_bytes image, topk_sketch *sketch,
										  topk_draft *draft);

extern topk_status topk_datasketches_length(const topk_draft *draft,
											size_t *length);
extern void topk_datasketches_write(uint8_t *image, const topk_draft *draft);

#endif
