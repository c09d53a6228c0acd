/* Space-Saving and Count-Min beside the figures of another implementation. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

/* Prints both. Returns false if a smallest count is more than 1% off. */
extern bool reproduce_reference(void);

#endif
