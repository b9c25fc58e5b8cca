# make && make install   build and install into the PostgreSQL that PG_CONFIG names
# make demo              train and classify on a throwaway server
# make browse DIR=...    load a folder, and look through it in a web page
# make test, test-all    the tests; the same and the long runs
# make lint, bench       static checks; our SQL calls beside their peers
# make dist, deb         packages
#
# This file builds the extension. The other programs and targets are under mk/.
PG_CONFIG ?= pg_config
EXTENSION = pgshape
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" pgshape.control)
BUILD ?= build
.DEFAULT_GOAL = all

# PGXS replaces the usual variables, also in the environment of a nested make.
ifeq ($(origin USER_CFLAGS),undefined)
export USER_CFLAGS := $(CPPFLAGS) $(CFLAGS)
export USER_LDFLAGS := $(LDFLAGS)
export USER_CC := $(CC)
export USER_CXX := $(CXX)
export USER_AR := $(AR)
endif

# KERNELS=portable leaves out the AVX2 and AVX-512 kernels. Give it a BUILD folder of its own.
KERNELS ?= $(if $(filter x86_64,$(shell uname -m)),portable avx2 avx512,portable)
KERNEL_OPTIMISATION = -O3
FLAGS_avx2 = -mavx2 -mfma -mf16c -mbmi -mbmi2
FLAGS_avx512 = $(FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni \
	-mprefer-vector-width=512

SOURCES := $(wildcard src/*/*.c src/*/*/*.c)
ALL_CORE_SOURCES := $(filter-out src/pg/% src/importer/% src/client/%,$(SOURCES))
SIMD_SOURCES := $(filter %.simd.c,$(ALL_CORE_SOURCES))
CORE_SOURCES := $(filter-out %.simd.c src/base/standalone.c,$(ALL_CORE_SOURCES))
CORE_OBJS = $(CORE_SOURCES:%.c=$(BUILD)/%.o) \
	$(foreach k,$(KERNELS),$(SIMD_SOURCES:%.simd.c=$(BUILD)/%.$(k).o))
CORE_LIBS = -lexif -ljpeg -llzf -lspng -lxxhash -lm
APT_BUILD = gcc libc6-dev libexif-dev libjpeg-dev liblzf-dev libopenblas-dev libspng-dev \
	libxxhash-dev postgresql-server-dev-MAJOR

# The core for programs other than the server, and what tests and benchmarks share.
CORE_ARCHIVE = $(BUILD)/libpgshape.a
SUPPORT_ARCHIVE = $(BUILD)/libsupport.a

# Only what is in this folder depends on the version of PostgreSQL.
SERVER_BUILD = $(BUILD)/pg$(MAJORVERSION)
SERVER_OBJS = $(patsubst src/pg/%.c,$(SERVER_BUILD)/%.o,$(filter src/pg/%,$(SOURCES)))
LIBRARY = $(SERVER_BUILD)/pgshape.so

# As in PostgreSQL's contrib, CREATE EXTENSION runs the first script and then each upgrade.
DATA_built = $(BUILD)/pgshape--0.1.0.sql $(BUILD)/pgshape--0.1.0--0.2.0.sql
REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OUTPUT = $(BUILD)/regress
REGRESS_OPTS = --outputdir=$(REGRESS_OUTPUT) --load-extension=pgshape
REGRESS_PREP = $(REGRESS_OUTPUT)
EXTRA_CLEAN = $(BUILD)

OUR_CPPFLAGS = -Isrc -D_GNU_SOURCE $(if $(filter avx2,$(KERNELS)),,-DPORTABLE_KERNELS_ONLY)
OUR_CFLAGS = -std=gnu11 -O3 -g -fPIC -fvisibility=hidden -fno-math-errno -fno-trapping-math \
	-ffp-contract=off -fno-strict-aliasing -Wall -Wextra -Wno-unused-parameter \
	-Wno-missing-field-initializers -Wmissing-prototypes -Wvla $(USER_CFLAGS) $(EXTRA_CFLAGS)
SERVER_CPPFLAGS = -isystem $(includedir_server) -idirafter src/pg/compat -idirafter $(includedir) \
	'-DPGDLLEXPORT=__attribute__((visibility("default")))'
COMPILE = $(CC) $(OUR_CPPFLAGS) $(OUR_CFLAGS) -MMD -MP -c -o $@ $<

override with_llvm = no
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifneq ($(PGXS),)
include $(PGXS)
else
all: missing-postgres
missing-postgres:
	$(error PostgreSQL's development files were not found. Run "make setup", or set PG_CONFIG)
endif

# The compiler and paths that built the server need not exist on this machine.
CC = $(USER_CC)
CXX = $(USER_CXX)
AR = $(USER_AR)
LDFLAGS = $(USER_LDFLAGS)

all: $(LIBRARY)

$(LIBRARY): $(CORE_OBJS) $(SERVER_OBJS)
	$(CC) -shared $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE)

$(SERVER_BUILD)/%.o: src/pg/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(SERVER_CPPFLAGS) -fwrapv

define simd_rule
$$(BUILD)/%.$(1).o: %.simd.c
	@mkdir -p $$(@D)
	$$(COMPILE) -DSIMD_TARGET=$(1) $$(FLAGS_$(1)) $$(KERNEL_OPTIMISATION)
endef
$(foreach k,$(KERNELS),$(eval $(call simd_rule,$(k))))

# Without fused multiply-adds, generated shapes, views and vectors have the same bytes on every
# processor. Classifiers promise no such thing, and keep the speed.
$(BUILD)/src/learn/%.o: OUR_CFLAGS += -ffp-contract=fast
$(CORE_OBJS): Makefile

$(CORE_ARCHIVE): $(CORE_OBJS) $(BUILD)/src/base/standalone.o
	rm -f $@ && $(AR) crs $@ $^

$(BUILD)/pgshape--0.1.0.sql: $(wildcard extension/0.1.0/*.sql)
$(BUILD)/pgshape--0.1.0--0.2.0.sql: $(wildcard extension/0.2.0/*.sql)
$(DATA_built):
	@mkdir -p $(@D)
	cat $(sort $^) > $@

$(REGRESS_OUTPUT):
	mkdir -p $@

.PHONY: install-library uninstall-library
install: install-library
install-library: $(LIBRARY)
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	$(INSTALL_SHLIB) $< '$(DESTDIR)$(pkglibdir)/'

uninstall: uninstall-library
uninstall-library:
	rm -f '$(DESTDIR)$(pkglibdir)/pgshape.so'

include $(sort $(wildcard mk/*.mk))

# An earlier version's build may list a source that has since been renamed.
source_of = $(word 2,$(subst \,,$(file <$(1))))
DEPENDENCIES := $(shell find $(BUILD) -name '*.d' 2>/dev/null)
-include $(foreach d,$(DEPENDENCIES),$(if $(wildcard $(call source_of,$(d))),$(d)))
