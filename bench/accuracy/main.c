/*
 * The accuracy benchmark. It is seeded, so every run prints the same.
 *
 *		accuracy --plot-data FILE	on made streams
 *		accuracy FILE				on a file of keys
 */
#include <inttypes.h>
#include <math.h>

#include "count_min.h"
#include "score.h"

#define COMPARED_CAPACITY 1024
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

static const char *const algorithm_names[] = {"frequent items", "Space-Saving"};

/* A smallest count of 0 stands for none given. */
static const struct
{
	double exponent;
	uint32_t slots;
	unsigned smallest_count;
	unsigned found;
	unsigned overestimate;
} reference[] = {
	{1.1, 10, 96162, 1, 96160}, {1.1, 20, 44587, 4, 44580},
	{1.1, 50, 15695, 7, 15634}, {1.1, 100, 7026, 10, 4},
	{1.1, 200, 3120, 10, 0},	{0.8, 200, 0, 8, 4378},
	{0.8, 500, 0, 10, 0},
};

static const struct
{
	const char *name;
	double exponent;
	unsigned epochs;
} streams[] = {{"Zipf 0.8", 0.8, 1},
			   {"Zipf 1.1", 1.1, 1},
			   {"Zipf 1.5", 1.5, 1},
			   {"drifting", 1.1, 20}};

/* False if a smallest count is more than 1% off. */
static bool
reproduce_reference(void)
{
	bool close = true;

	puts(
		"Space-Saving: ours / reference\n\n"
		"exponent  slots      smallest count  of top 10  largest overestimate");
	for (size_t i = 0; i < LENGTH_OF(reference); i++)
	{
		double expected = (double) reference[i].smallest_count;
		workload stream;

		workload_draw(&stream, reference[i].exponent, 1);

		topk_bytes value = workload_sketch(&stream, TOPK_RULE_SPACE_SAVING,
										   reference[i].slots, 1);
		score top = score_top(&stream, value, 10);
		uint64_t smallest =
			score_top(&stream, value, reference[i].slots).smallest_count;

		printf("%8.1f %6u %10" PRIu64 " / %6.0u %5.0f / %2u %13" PRIu64
			   " / %5u\n",
			   reference[i].exponent, reference[i].slots, smallest,
			   reference[i].smallest_count, top.recall / 10, reference[i].found,
			   top.largest_overestimate, reference[i].overestimate);
		close &= expected == 0 ||
				 fabs((double) smallest - expected) <= expected / 100;
		frame_free(value);
		workload_free(&stream);
	}
	return close;
}

static void
compare_with_count_min(void)
{
	workload stream;

	workload_draw(&stream, 1.1, 1);

	topk_bytes value = workload_sketch(&stream, TOPK_RULE_SPACE_SAVING, 200, 1);

	printf(
		"\nAt Zipf 1.1: bytes, and the largest overestimate in the top 10\n\n"
		"Count-Min, counters alone     %6zu %4" PRIu64
		"   (reference: 54380, 71)\n"
		"Space-Saving, 200 slots, stored %4zu %4" PRIu64
		"   (reference: 4800, 0)\n",
		COUNT_MIN_BYTES, count_min_overestimate(&stream), value.length,
		score_top(&stream, value, 10).largest_overestimate);
	frame_free(value);
	workload_free(&stream);
}

/* A sketch that, when full, stores as many bytes as frequent items at this
 * capacity. */
static topk_bytes
sketch_of_equal_bytes(const workload *stream, topk_algorithm algorithm,
					  uint32_t capacity, size_t parts)
{
	const topk_table *keys = &stream->keys;
	double key_bytes =
		(double) topk_table_key_bytes(keys) / workload_keys(stream);
	double entry_bytes =
		key_bytes + TOPK_LENGTH_BYTES + TOPK_NARROW_COUNT_BYTES;
	uint32_t limit = topk_key_limit(&(topk_facts){.capacity = capacity});

	if (algorithm == TOPK_SPACE_SAVING)
		capacity = (uint32_t) (limit * entry_bytes /
							   (entry_bytes + TOPK_NARROW_COUNT_BYTES));
	return workload_sketch(stream, (topk_rule) algorithm, capacity, parts);
}

static void
compare_algorithms(const workload *stream, const char *name)
{
	static const size_t part_counts[] = {1, 24, 720, 5000};

	printf("\n%s: %zu rows, %u keys\n\n"
		   "                                      recall %%    guaranteed %%   "
		   " widest bracket\n"
		   "parts  algorithm       size  bytes    10   100      10   100       "
		   "10      100\n",
		   name, stream->length, workload_keys(stream));
	for (size_t i = 0; i < 2 * LENGTH_OF(part_counts); i++)
	{
		topk_bytes value = sketch_of_equal_bytes(
			stream, i % 2, COMPARED_CAPACITY, part_counts[i / 2]);
		score ten = score_top(stream, value, 10);
		score hundred = score_top(stream, value, 100);

		printf("%5zu  %-14s %5u %6zu %5.0f %5.0f %7.0f %5.0f %8" PRIu64
			   " %8" PRIu64 "\n",
			   part_counts[i / 2], algorithm_names[i % 2],
			   frame_view(value).header.facts.capacity, value.length,
			   ten.recall, hundred.recall, ten.guaranteed, hundred.guaranteed,
			   ten.widest_bracket, hundred.widest_bracket);
		frame_free(value);
	}
}

/* A block of lines for gnuplot: each algorithm's bytes and guaranteed share. */
static void
write_plot_data(FILE *file, const workload *stream, const char *name)
{
	fprintf(file, "# %s\n", name);
	for (uint32_t capacity = 64; capacity <= 32768; capacity *= 2)
		for (int algorithm = 0; algorithm < 2; algorithm++)
		{
			topk_bytes value =
				sketch_of_equal_bytes(stream, algorithm, capacity, 1);

			fprintf(file, "%zu\t%.0f%c", value.length,
					score_top(stream, value, 100).guaranteed,
					algorithm ? '\n' : '\t');
			frame_free(value);
		}
	fputs("\n\n", file);
}

static int
run_on_made_streams(const char *plot_path)
{
	FILE *plot = fopen(plot_path, "w");

	if (!plot)
	{
		perror(plot_path);
		return EXIT_FAILURE;
	}

	bool reproduced = reproduce_reference();

	compare_with_count_min();
	for (size_t i = 0; i < LENGTH_OF(streams); i++)
	{
		workload stream;

		workload_draw(&stream, streams[i].exponent, streams[i].epochs);
		compare_algorithms(&stream, streams[i].name);
		write_plot_data(plot, &stream, streams[i].name);
		workload_free(&stream);
	}
	if (!reproduced)
		fputs("a smallest count is more than 1% from the reference one\n",
			  stderr);
	return fclose(plot) == 0 && reproduced ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main(int argc, char **argv)
{
	workload stream;

	if (argc == 3 && strcmp(argv[1], "--plot-data") == 0)
		return run_on_made_streams(argv[2]);
	if (argc != 2)
	{
		fputs("usage: accuracy KEYS_FILE | accuracy --plot-data OUTPUT_FILE\n",
			  stderr);
		return EXIT_FAILURE;
	}
	workload_read(&stream, argv[1]);
	compare_algorithms(&stream, "The file");
	workload_free(&stream);
	return EXIT_SUCCESS;
}
