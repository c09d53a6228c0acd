/*
 * The accuracy benchmark. It is seeded, so every run prints the same.
 *
 * Given --plot-data, it runs on streams that it makes and on a file of phrases.
 * Otherwise it runs on the one file of keys that it is given.
 */
#include <inttypes.h>

#include "pruned.h"
#include "reference.h"
#include "score.h"

/* The capacity of epsilon 0.001. */
constexpr int FREQUENT_CAPACITY = 4096;

/* The cells that docs/accuracy.md reports as short. One more is a failure. */
constexpr int KNOWN_SHORTFALLS = 3;

static const recipe recipes[] = {
	{"Zipf 0.6", 0.6, 1000000, 2000000, 1, 0, 0},
	{"Zipf 0.8", 0.8, 100000, 1000000, 1, 0, 0},
	{"Zipf 1.1", 1.1, 100000, 1000000, 1, 0, 0},
	{"Zipf 1.5", 1.5, 100000, 1000000, 1, 0, 0},
	{"drifting", 1.1, 100000, 1000000, 20, 0, 0},
	{"bursts first", 0.9, 100000, 200000, 1, 10000, 0},
	{"news", 0.8, 1000000, 2000000, 1, 0, 20000},
};

static const rollup rollups[] = {{1, false},   {24, false},	  {168, false},
								 {720, false}, {4000, false}, {288, true}};

/* Says what aim the default misses, if any. */
static const char *
shortfall(score top, unsigned yardstick, uint64_t error_of_one_pass, rollup way)
{
	if (top.found < 95)
		return "finds under 95";
	if (top.found + 3 < yardstick)
		return "is more than 3 behind topn";
	if (yardstick < 80 && top.found < yardstick + 10)
		return "leads topn by under 10";
	if (top.parts_were_exact && !way.chained &&
		top.error > 2 * error_of_one_pass)
		return "has over twice the error of one pass";
	return way.parts == 1 && top.proved < 90 ? "proves under 90" : nullptr;
}

static void
print_found(score top)
{
	printf("  %3u (%3u)", top.found, top.proved);
}

/* Returns the number of rollups in which the default falls short. */
static unsigned
compare(const workload *stream, const char *name)
{
	uint64_t error_of_one_pass = 0;
	unsigned shortfalls = 0;

	printf("\n%s: %zu rows, %u keys. Keys found (and proved); * marks exact "
		   "parts\n\n"
		   "           The top 100 at n = 100%21sOthers%23sThe top 10\n"
		   "    parts      found    error  lower    count    kB  topn      "
		   "0.001 1000 slots     n = 10  topn\n",
		   name, stream->length, workload_keys(stream), "", "");
	for (const rollup *way = rollups; way < rollups + LENGTH_OF(rollups); way++)
	{
		unsigned yardstick = pruned_found(stream, 1000, *way, 100);
		score top = score_sketch(stream, TOPK_RULE_FILTERED, 1000, *way, 100);

		if (way->parts == 1)
			error_of_one_pass = top.error;
		printf("%s%4zu%c", way->chained ? "chain" : "     ", way->parts,
			   top.parts_were_exact ? '*' : ' ');
		print_found(top);
		printf("%8" PRIu64 " %+5.1f%% %+7.1f%% %5.1f %5u", top.error,
			   -100 * top.lower_is_low_by, 100 * top.count_is_high_by,
			   (double) top.bytes / 1000, yardstick);
		print_found(score_sketch(stream, TOPK_RULE_FREQUENT_ITEMS,
								 FREQUENT_CAPACITY, *way, 100));
		print_found(
			score_sketch(stream, TOPK_RULE_SPACE_SAVING, 1000, *way, 100));
		print_found(score_sketch(stream, TOPK_RULE_FILTERED, 100, *way, 10));

		const char *missed = shortfall(top, yardstick, error_of_one_pass, *way);

		printf("%6u%s%s\n", pruned_found(stream, 100, *way, 10),
			   missed ? "  SHORT: " : "", missed ? missed : "");
		shortfalls += missed != nullptr;
	}
	return shortfalls;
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
			score top = score_sketch(stream, rule, capacity, ONE_PASS, 100);

			fprintf(file, "%zu\t%u\t", top.bytes, top.proved);
		}
		fputc('\n', file);
	}
	fputs("\n\n", file);
}

static int
run_on_all_streams(const char *plot_path, const char *phrases_path)
{
	FILE *plot = fopen(plot_path, "w");
	unsigned shortfalls = 0;
	workload stream;

	if (!plot)
	{
		perror(plot_path);
		return EXIT_FAILURE;
	}
	for (const recipe *law = recipes; law < recipes + LENGTH_OF(recipes); law++)
	{
		workload_draw(&stream, law);
		shortfalls += compare(&stream, law->name);
		write_plot_data(plot, &stream, law->name);
		workload_free(&stream);
	}
	workload_read(&stream, phrases_path);
	shortfalls += compare(&stream, "phrases");
	write_plot_data(plot, &stream, "phrases");
	workload_free(&stream);
	if (shortfalls > KNOWN_SHORTFALLS)
		fprintf(stderr, "the default falls short in %u rollups\n", shortfalls);

	bool on_target = reproduce_reference() && shortfalls <= KNOWN_SHORTFALLS;

	return fclose(plot) == 0 && on_target ? EXIT_SUCCESS : EXIT_FAILURE;
}

int
main(int argc, char **argv)
{
	workload stream;

	if (argc == 4 && strcmp(argv[1], "--plot-data") == 0)
		return run_on_all_streams(argv[2], argv[3]);
	if (argc != 2)
	{
		fputs("usage: accuracy KEYS_FILE | accuracy --plot-data OUTPUT_FILE "
			  "PHRASES_FILE\n",
			  stderr);
		return EXIT_FAILURE;
	}
	workload_read(&stream, argv[1]);
	compare(&stream, "The file");
	workload_free(&stream);
	return EXIT_SUCCESS;
}
