EXTENSION = topk
EXTVERSION = $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" topk.control)
PG_CONFIG ?= pg_config

# These goals must work before PostgreSQL's build files are installed.
STANDALONE_GOALS = demo psql test test-core test-sql test-scenarios test-valgrind \
	fuzz lint bench accuracy dist

ifneq ($(filter $(STANDALONE_GOALS),$(MAKECMDGOALS)),)
include tools/standalone.mk
else

MODULE_big = topk
OBJS = $(patsubst %.c,%.o,$(sort $(wildcard src/*/*.c)))
DATA_built = sql/topk--$(EXTVERSION).sql
REGRESS = $(basename $(notdir $(sort $(wildcard expected/*.out))))
REGRESS_OPTS = --load-extension=topk --encoding=UTF8 --no-locale
EXTRA_CLEAN = build

PG_CPPFLAGS = -Isrc
PG_CFLAGS = -std=gnu11 -Wno-declaration-after-statement
SHLIB_LINK = -lz

# The JIT gains nothing from inlining these functions, so need no clang.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error PostgreSQL's build files are missing: run tools/require build, or set PG_CONFIG)
endif
include $(PGXS)

$(OBJS): $(wildcard src/*/*.h)

KEY_TYPES = text bytea bigint uuid inet
SCRIPT_PARTS = $(addprefix sql/extension/,type.sql functions.sql aggregates.sql)

$(DATA_built): sql/extension/keyed.sql $(SCRIPT_PARTS)
	{ cat $(SCRIPT_PARTS); for type in $(KEY_TYPES); do sed "s/@key@/$$type/g" $<; done; } >$@

endif
