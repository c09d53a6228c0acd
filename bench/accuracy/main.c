/*
 * The accuracy benchmark. It is seeded, so every run prints the same.
 *
 *		accuracy --plot-data FILE	on made streams
 *		accuracy FILE				on a file of keys
 */
#include "pruned.h"
#include "reference.h"
#include "score.h"

/* The capacity of epsilon 0.001. */
#define FREQUENT_CAPACITY 4096

static const recipe recipes[] = {
	{"Zipf 0.6", 0.6, 1000000, 2000000, 1, 0},
	{"Zipf 0.8", 0.8, 100000, 1000000, 1, 0},
	{"Zipf 1.1", 1.1, 100000, 1000000, 1, 0},
	{"Zipf 1.5", 1.5, 100000, 1000000, 1, 0},
	{"drifting", 1.1, 100000, 1000000, 20, 0},
	{"bursts first", 0.9, 100000, 200000, 1, 10000},
};

static score
print_score(score top)
{
	printf("  %3u (%3u) %5.1f", top.found, top.proved,
		   (double) top.bytes / 1000);
	return top;
}

/* Returns false if, in one pass, the default falls short of its aim. */
static bool
compare(const workload *stream, const char *name)
{
	static const size_t part_counts[] = {1, 24, 720};
	bool on_target = true;

	printf("\n%s: %zu rows, %u keys. Keys found (and proved), and kB stored\n\n"
		   "       The top 100%54sThe top 10\n"
		   "parts          n = 100    epsilon 0.001      1,000 slots"
		   "  topn 1,000           n = 10  topn 100\n",
		   name, stream->length, workload_keys(stream), "");
	for (size_t i = 0; i < LENGTH_OF(part_counts); i++)
	{
		size_t parts = part_counts[i];
		unsigned yardstick = pruned_found(stream, 1000, parts, 100);

		printf("%5zu", parts);

		score top = print_score(
			score_sketch(stream, TOPK_RULE_FILTERED, 1000, parts, 100));

		print_score(score_sketch(stream, TOPK_RULE_FREQUENT_ITEMS,
								 FREQUENT_CAPACITY, parts, 100));
		print_score(
			score_sketch(stream, TOPK_RULE_SPACE_SAVING, 1000, parts, 100));
		printf("%12u", yardstick);
		print_score(score_sketch(stream, TOPK_RULE_FILTERED, 100, parts, 10));
		printf("%10u\n", pruned_found(stream, 100, parts, 10));
		if (parts == 1)
			on_target = top.found + 1 >= yardstick && top.found >= 96 &&
						top.proved >= 90;
	}
	return on_target;
}

/* A block of lines for gnuplot: each rule's bytes and proved keys. */
static void
write_plot_data(FILE *file, const workload *stream, const char *name)
{
	fprintf(file, "# %s\n", name);
	for (uint32_t capacity = 128; capacity <= 32768; capacity *= 2)
	{
		for (topk_rule rule = 0; rule <= TOPK_RULE_FILTERED; rule++)
		{
			score top = score_sketch(stream, rule, capacity, 1, 100);

			fprintf(file, "%zu\t%u\t", top.bytes, top.proved);
		}
		fputc('\n', file);
	}
	fputs("\n\n", file);
}

static int
run_on_made_streams(const char *plot_path)
{
	FILE *plot = fopen(plot_path, "w");
	bool on_target = true;

	if (!plot)
	{
		perror(plot_path);
		return EXIT_FAILURE;
	}
	for (const recipe *law = recipes; law < recipes + LENGTH_OF(recipes); law++)
	{
		workload stream;

		workload_draw(&stream, law);
		if (!compare(&stream, law->name))
		{
			fprintf(stderr, "the default falls short on %s\n", law->name);
			on_target = false;
		}
		write_plot_data(plot, &stream, law->name);
		workload_free(&stream);
	}
	on_target &= reproduce_reference();
	return fclose(plot) == 0 && on_target ? EXIT_SUCCESS : EXIT_FAILURE;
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
	compare(&stream, "The file");
	workload_free(&stream);
	return EXIT_SUCCESS;
}
