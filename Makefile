EXTENSION = topk
PG_CONFIG ?= pg_config

# The sources lie beside this file, which need not be in the current directory.
ROOT := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(ROOT)/topk.control)
PREVIOUS_VERSION = 1.1.0

# These goals must work before PostgreSQL's build files are installed.
STANDALONE_GOALS = demo psql test test-core test-sql test-scenarios test-valgrind \
	fuzz lint bench accuracy dist

ifneq ($(filter $(STANDALONE_GOALS),$(MAKECMDGOALS)),)
ifneq ($(realpath $(ROOT)),$(realpath .))
$(error Run this goal in $(ROOT))
endif
include tools/standalone.mk
else

VPATH = $(ROOT)
in_root = $(patsubst $(ROOT)/%,%,$(sort $(wildcard $(addprefix $(ROOT)/,$1))))

MODULE_big = topk
OBJS = $(patsubst %.c,%.o,$(call in_root,src/*/*.c src/*/*/*.c))
DATA_built = sql/topk--$(PREVIOUS_VERSION)--$(EXTVERSION).sql
DATA = $(filter-out $(DATA_built),$(call in_root,sql/topk--*.sql))
REGRESS = $(basename $(notdir $(call in_root,expected/*.out)))
REGRESS_OPTS = --load-extension=topk --encoding=UTF8 --no-locale
EXTRA_CLEAN = build

PG_CPPFLAGS = -I$(ROOT)/src
PG_CFLAGS = -std=gnu23 -Wno-declaration-after-statement
SHLIB_LINK = -lz -lzstd

# The JIT gains nothing from inlining these functions, so we need no clang.
override with_llvm = no

PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error PostgreSQL's build files are missing: run tools/require build, or set PG_CONFIG)
endif
include $(PGXS)

ifneq ($(shell [ "$$($(CC) -dumpversion | cut -d. -f1)" -ge 16 ] && echo yes),yes)
$(error $(CC) is too old: topk needs GCC 16 or later, which CC=... picks)
endif

$(OBJS): $(call in_root,src/*/*.h src/*/*/*.h) | directories

.PHONY: directories
directories:
	@mkdir -p sql $(sort $(dir $(OBJS)))

$(DATA_built): $(call in_root,sql/update/*) | directories
	$(ROOT)/sql/update/assemble >$@

endif
