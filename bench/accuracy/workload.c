#include "workload.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <zlib.h>

constexpr int BURST_ROWS = 8;
constexpr int SEED = 1;
constexpr int LONGEST_LINE = 1 << 20;
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void
begin(workload *stream)
{
	*stream = (workload){};
	topk_table_init(&stream->keys, TOPK_HASH_FAST);
}

/* Returns false if the stream has grown past what a sketch can count. */
static bool
append(workload *stream, topk_bytes key, uint64_t weight)
{
	topk_table *keys = &stream->keys;
	bool added;

	if (weight > TOPK_MAX_TOTAL - stream->total ||
		topk_table_key_bytes(keys) > TOPK_MAX_FRAME_BYTES)
		return false;
	if (stream->length == stream->room)
	{
		stream->room = 2 * stream->room + 1;
		stream->rows =
			topk_host_resize(stream->rows, stream->room * sizeof(workload_row));
	}
	stream->total += weight;
	stream->rows[stream->length++] = (workload_row){
		topk_table_enter(keys, key, topk_table_hash(keys, key), 1, &added),
		weight};
	return true;
}

static int
compare_descending(const void *a, const void *b)
{
	uint64_t left = *(const uint64_t *) a;
	uint64_t right = *(const uint64_t *) b;

	return (left < right) - (left > right);
}

static void
finish(workload *stream)
{
	size_t keys = workload_keys(stream);
	size_t bytes = (keys + 1) * sizeof(uint64_t);

	stream->counts = memset(topk_host_allocate(bytes), 0, bytes);
	for (size_t i = 0; i < stream->length; i++)
		stream->counts[stream->rows[i].key] += stream->rows[i].weight;
	stream->descending =
		memcpy(topk_host_allocate(bytes), stream->counts, bytes);
	qsort(stream->descending, keys + 1, sizeof(uint64_t), compare_descending);
}

void
workload_free(workload *stream)
{
	topk_table_free(&stream->keys);
	free(stream->counts);
	free(stream->descending);
	free(stream->rows);
}

/* Above 0, and up to 1. */
static double
random_fraction(uint64_t *random)
{
	return ldexp((double) random_next(random) + 1, -64);
}

static uint32_t
draw_rank(const double *cumulative, uint32_t keys, uint64_t *random)
{
	double point = random_fraction(random) * cumulative[keys - 1];
	uint32_t low = 0;

	for (uint32_t high = keys - 1; low < high;)
	{
		uint32_t middle = (low + high) / 2;

		if (cumulative[middle] < point)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Scrambled, so that the order of ties says nothing of the rank. */
static void
append_numbered(workload *stream, uint64_t number)
{
	char key[17];

	snprintf(key, sizeof(key), "%016llx",
			 (unsigned long long) random_next(&number));
	REQUIRE(append(stream, (topk_bytes){(uint8_t *) key, 16}, 1));
}

/*
 * Stories break one after another, and fade with a half-life of 1% of the
 * stream. Their sizes follow a Zipf law, so a draw stands with a chance that
 * falls with its story's rank.
 */
static uint64_t
draw_story(const recipe *law, double time, uint64_t *random)
{
	for (;;)
	{
		double age = -log2(random_fraction(random)) / 100;
		uint64_t story = (uint64_t) ((1 + time - age) * law->stories);
		uint64_t rank = 1 + random_below(&(uint64_t){story}, law->stories);

		if (random_below(random, rank + 10) < 10)
			return story;
	}
}

void
workload_draw(workload *stream, const recipe *law)
{
	double *cumulative = topk_host_allocate(law->keys * sizeof(double));
	uint64_t random = SEED;
	double sum = 0;

	REQUIRE(law->keys > 0 && law->epochs > 0);
	begin(stream);
	for (uint32_t rank = 0; rank < law->keys; rank++)
		cumulative[rank] = sum += pow(rank + 1, -law->exponent);
	for (uint64_t i = 0; i < (uint64_t) law->bursts * BURST_ROWS; i++)
		append_numbered(stream, law->keys + i / BURST_ROWS);
	for (uint64_t i = 0; i < law->draws; i++)
	{
		uint64_t epoch = law->epochs * i * i / law->draws / law->draws;
		uint64_t rank = draw_rank(cumulative, law->keys, &random);

		append_numbered(
			stream,
			law->stories > 0 && i % 2
				? law->keys + draw_story(law, (double) i / law->draws, &random)
				: (rank + epoch * law->keys / law->epochs) % law->keys);
	}
	free(cumulative);
	finish(stream);
}

/* Returns what is wrong with the line, if anything. */
static const char *
read_line(workload *stream, char *line, bool is_last)
{
	size_t length = strcspn(line, "\r\n");
	const char *ending = line + length + (line[length] == '\r');

	if (strcmp(ending, "\n") != 0 && !(is_last && *ending == '\0'))
		return "not a line of up to 1 MB of UTF-8 or 8-bit text, ending in LF "
			   "or CRLF";
	line[length] = '\0';

	size_t key_length = strcspn(line, "\t");
	long long weight = length > 0;

	if (key_length < length)
	{
		char *end;

		errno = 0;
		weight = strtoll(line + key_length + 1, &end, 10);
		if (errno != 0 || weight < 0 || end == line + key_length + 1 ||
			end[strspn(end, " ")])
			return "the weight after the tab is not a whole number of 0 or "
				   "more";
	}
	if (weight > 0 &&
		!append(stream, (topk_bytes){(uint8_t *) line, key_length}, weight))
		return "too many keys, or too much weight, to count exactly";
	return nullptr;
}

/* Read as bare keys, a CSV file would give a plausible but wrong answer. */
static bool
ends_in_csv_weight(const char *line)
{
	const char *last = line + strlen(line);

	while (last > line && isdigit((unsigned char) last[-1]))
		last--;
	return *last && last > line && strchr(",;", last[-1]);
}

void
workload_read(workload *stream, const char *path)
{
	static char line[LONGEST_LINE];
	gzFile file = gzopen(path, "rb");
	const char *problem = file ? nullptr : strerror(errno);
	size_t number = 0;
	bool all_csv = true;
	int status;

	begin(stream);
	while (!problem && gzgets(file, line, sizeof(line)))
	{
		size_t mark = strlen(BYTE_ORDER_MARK);
		bool marked =
			number++ == 0 && strncmp(line, BYTE_ORDER_MARK, mark) == 0;

		problem = read_line(stream, marked ? line + mark : line, gzeof(file));
		all_csv &= !*line || ends_in_csv_weight(line);
	}
	if (!problem && *gzerror(file, &status))
		problem = gzerror(file, &status);
	if (!problem && stream->length == 0)
		problem = "no keys";
	if (!problem && all_csv)
		problem = "every line ends like CSV; put a tab before each weight";
	if (problem)
	{
		fprintf(stderr, "%s:%zu: %s\n", path, number, problem);
		exit(EXIT_FAILURE);
	}
	gzclose(file);
	finish(stream);
}

uint64_t
workload_count(const workload *stream, topk_bytes key)
{
	topk_probe probe;
	uint32_t position = topk_table_find(
		&stream->keys, key, topk_table_hash(&stream->keys, key), &probe);

	REQUIRE(position > 0);
	return stream->counts[position];
}

uint64_t
workload_nth_count(const workload *stream, uint32_t n)
{
	return stream->descending[topk_min(n, workload_keys(stream)) - 1];
}
