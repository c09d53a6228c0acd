/* Random streams over a small universe of keys, with their exact counts. */
#ifndef TEST_STREAMS_H
#define TEST_STREAMS_H

#include "core/frames.h"

constexpr int UNIVERSE = 400;

typedef struct stream_row
{
	uint32_t key;
	uint64_t weight;
} stream_row;

typedef struct stream
{
	size_t length;
	stream_row rows[3000];
} stream;

/* Keys of 0 to 500 bytes that share prefixes and hold NULs and high bytes. */
extern topk_bytes universe_key(uint32_t key);
extern uint32_t universe_index(topk_bytes key);

extern void stream_draw(stream *rows, uint64_t *random);
extern topk_facts draw_facts(topk_algorithm algorithm, uint64_t *random);

/* The ways to hand rows to a builder, which must all give the same bytes. */
typedef enum feeding
{
	ONE_AT_A_TIME, /* so that the builder never has a second row at hand */
	THROUGH_ADD,
	THROUGH_ADD_MANY,
	FEEDINGS
} feeding;

extern void stream_feed(const stream *rows, topk_builder *builder, feeding way);
extern topk_bytes stream_frame(const stream *rows, topk_facts facts,
							   feeding way);

#endif
