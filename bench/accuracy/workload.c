#include "workload.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <zlib.h>

#define DRAWS 1000000
#define KEYS 100000
#define SEED 1
#define LONGEST_LINE (1 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void
begin(workload *stream)
{
	*stream = (workload){0};
	topk_sketch_init(&stream->exact, TOPK_FREQUENT_ITEMS, TOPK_MAX_CAPACITY);
}

static bool
append(workload *stream, topk_bytes key, uint64_t weight)
{
	topk_probe probe;

	if (topk_failed(topk_count_one(&stream->exact, key, weight)) ||
		stream->exact.facts.error > 0)
		return false;
	if (stream->length == stream->room)
	{
		stream->room = 2 * stream->room + 1;
		stream->rows =
			topk_host_resize(stream->rows, stream->room * sizeof(workload_row));
	}
	stream->rows[stream->length++] = (workload_row){
		topk_table_find(&stream->exact.table, key, &probe), weight};
	return true;
}

static void
finish(workload *stream)
{
	topk_draft draft = topk_sketch_draft(&stream->exact);

	topk_draft_settle(&draft);
	stream->answer = value_of_draft(&draft, topk_ok());
}

void
workload_free(workload *stream)
{
	topk_sketch_free(&stream->exact);
	value_free(stream->answer);
	free(stream->rows);
}

static uint32_t
draw_rank(const double *cumulative, uint64_t *random)
{
	double point =
		ldexp((double) random_next(random), -64) * cumulative[KEYS - 1];
	uint32_t low = 0;

	for (uint32_t high = KEYS - 1; low < high;)
	{
		uint32_t middle = (low + high) / 2;

		if (cumulative[middle] < point)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void
workload_draw(workload *stream, double exponent, unsigned epochs)
{
	static double cumulative[KEYS];
	uint64_t random = SEED;
	double sum = 0;

	begin(stream);
	for (uint32_t rank = 0; rank < KEYS; rank++)
		cumulative[rank] = sum += pow(rank + 1, -exponent);
	for (uint64_t i = 0; i < DRAWS; i++)
	{
		uint64_t epoch = epochs * i * i / DRAWS / DRAWS;
		uint64_t number =
			(draw_rank(cumulative, &random) + epoch * KEYS / epochs) % KEYS;
		char key[17];

		/* Scrambled, so that the order of ties says nothing of the rank. */
		snprintf(key, sizeof(key), "%016llx",
				 (unsigned long long) random_next(&number));
		REQUIRE(append(stream, (topk_bytes){(uint8_t *) key, 16}, 1));
	}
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
	return NULL;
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
	const char *problem = file ? NULL : strerror(errno);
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
	uint32_t position = topk_table_find(&stream->exact.table, key, &probe);

	REQUIRE(position > 0);
	return stream->exact.table.counters[position].count - stream->exact.floor;
}

uint64_t
workload_nth_count(const workload *stream, uint32_t n)
{
	topk_view view = value_view(stream->answer);
	topk_entry entry = {0};

	while (n > 0 && topk_view_next(&view, &entry))
		n--;
	return entry.stored;
}

topk_bytes
workload_sketch(const workload *stream, topk_algorithm algorithm,
				uint32_t capacity, size_t parts)
{
	topk_bytes *values = topk_host_allocate(parts * sizeof(*values));
	size_t at = 0;

	for (size_t part = 0; part < parts; part++)
	{
		topk_sketch sketch;

		topk_sketch_init(&sketch, algorithm, capacity);
		for (; at < stream->length * (part + 1) / parts; at++)
		{
			workload_row row = stream->rows[at];
			topk_bytes key = topk_table_key(&stream->exact.table, row.key);

			REQUIRE(!topk_failed(topk_count_one(&sketch, key, row.weight)));
		}
		values[part] = value_of_sketch(&sketch, topk_ok());
	}

	topk_bytes whole = value_union_all(values, parts);

	while (parts > 0)
		value_free(values[--parts]);
	free(values);
	return whole;
}
