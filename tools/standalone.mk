# The goals that fetch their own prerequisites and install nothing.

export PG_CONFIG
.PHONY: $(STANDALONE_GOALS)
.NOTPARALLEL:

# Any other goal on the same command line, as in `make clean test`, is PGXS's.
OTHER_GOALS = $(filter-out $(STANDALONE_GOALS),$(MAKECMDGOALS))
.PHONY: $(OTHER_GOALS)
$(OTHER_GOALS):
	@$(MAKE) $@

PSQL = psql -X -v ON_ERROR_STOP=1
CORE = $(wildcard src/sketch/*.c src/sketch/*/*.c) test/core/host.c test/core/exercise.c
CORE_DEPENDS = $(CORE) $(wildcard src/sketch/*.h src/sketch/*/*.h test/core/*.h)
CORE_FLAGS = -std=c23 -g -Wall -Wextra -Isrc -Itest $(COPT)
SANITIZERS = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all

demo:
	@tools/require build server
	@test/with-server $(PSQL) -f tools/demo.sql

psql:
	@tools/require build server
	@test/with-server sh -c '$(PSQL) -f tools/demo.sql && psql'

test: test-core test-sql test-scenarios

build/core-tests: $(wildcard test/core/*.c) $(CORE_DEPENDS)
	@tools/require build sanitizers
	@mkdir -p build
	$(CC) $(CORE_FLAGS) $(SANITIZERS) -DTOPK_MAX_FRAME_MB=1 -o $@ $(sort $(filter %.c,$^)) -lz -lzstd

test-core: build/core-tests
	@$<

test-sql:
	@tools/require build server tap
	@test/with-server test/sql-suites

test-scenarios:
	@tools/require build server tap
	@test/with-server prove --exec bash test/scenarios/*.sh

test-valgrind:
	@tools/require build server tap valgrind
	@test/valgrind

FUZZ_SECONDS = 20
FUZZ_SEED = 1

# A packed value may name a frame as large as the limit, which would slow the fuzzer down.
build/fuzz-packed: CORE_FLAGS += -DTOPK_MAX_FRAME_MB=1

build/fuzz-%: test/fuzz/%.c $(CORE_DEPENDS)
	@tools/require build fuzz
	@mkdir -p build
	clang-22 $(CORE_FLAGS) $(SANITIZERS) -fsanitize=fuzzer -DTOPK_FUZZING -o $@ $(filter %.c,$^) -lz -lzstd

fuzz: build/fuzz-frame build/fuzz-datasketches build/fuzz-packed
	@for target in frame datasketches packed; do test/fuzz/run $$target $(FUZZ_SECONDS) $(FUZZ_SEED) || exit; done

lint:
	@tools/require build lint
	@tools/lint

bench:
	@tools/require build server plot text
	@bench/speed/run

build/accuracy: $(wildcard bench/accuracy/*.[ch]) $(CORE_DEPENDS)
	@tools/require build
	@mkdir -p build
	$(CC) $(CORE_FLAGS) -O2 -o $@ $(filter %.c,$^) -lz -lzstd -lm

accuracy: build/accuracy
ifdef KEYS
	@$< '$(KEYS)'
else
	@tools/require plot text
	@bench/accuracy/phrases >build/phrases.txt
	@$< --plot-data build/accuracy.tsv build/phrases.txt
	@gnuplot -c bench/accuracy/plot.gp build/accuracy.tsv build/accuracy.svg
endif

dist:
	git archive --prefix=topk-$(EXTVERSION)/ -o topk-$(EXTVERSION).zip HEAD
