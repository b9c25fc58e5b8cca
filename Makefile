# Each part of the project adds its libraries, packages and targets in a file under mk/.
PG_CONFIG ?= pg_config
EXTENSION = pgshape
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" pgshape.control)
BUILD ?= build

# KERNELS=portable leaves out the AVX2 and AVX-512 kernels.
KERNELS ?= $(if $(filter x86_64,$(shell uname -m)),portable avx2 avx512,portable)
FLAGS_avx2 = -mavx2 -mfma -mf16c -mbmi -mbmi2
FLAGS_avx512 = $(FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni \
	-mprefer-vector-width=512

CORE_DIRS = base mesh image feature encode learn
ALL_CORE_SOURCES := $(wildcard $(CORE_DIRS:%=src/%/*.c))
SIMD_SOURCES := $(filter %.simd.c,$(ALL_CORE_SOURCES))
CORE_SOURCES := $(filter-out %.simd.c src/base/standalone.c,$(ALL_CORE_SOURCES))
CORE_OBJS = $(CORE_SOURCES:%.c=$(BUILD)/%.o) \
	$(foreach k,$(KERNELS),$(SIMD_SOURCES:%.simd.c=$(BUILD)/%.$(k).o))
CORE_LIBS = -lxxhash -lm

# The core for programs other than the server.
CORE_ARCHIVE = $(BUILD)/libpgshape.a

MODULE_big = pgshape
OBJS = $(CORE_OBJS) $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/pg/*.c))
SHLIB_LINK = $(CORE_LIBS)
DATA_built = $(BUILD)/pgshape--$(EXTVERSION).sql
REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --outputdir=$(BUILD)/regress --load-extension=pgshape
EXTRA_CLEAN = $(BUILD)

OUR_CPPFLAGS = -Isrc -D_GNU_SOURCE $(if $(filter avx2,$(KERNELS)),,-DPORTABLE_KERNELS_ONLY)
OUR_CFLAGS = -std=gnu11 -O3 -g -fPIC -fvisibility=hidden -fno-math-errno -fno-trapping-math \
	-fno-strict-aliasing -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers \
	-Wmissing-prototypes -Wvla $(EXTRA_CFLAGS)
SERVER_CPPFLAGS = -isystem $(includedir_server) \
	'-DPGDLLEXPORT=__attribute__((visibility("default")))'
COMPILE = $(CC) $(OUR_CPPFLAGS) $(OUR_CFLAGS) -MMD -MP -c -o $@ $<

override with_llvm = no
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/src/pg/%.o: OUR_CPPFLAGS += $(SERVER_CPPFLAGS)
$(BUILD)/src/pg/%.o: OUR_CFLAGS += -fwrapv

define simd_rule
$$(BUILD)/%.$(1).o: %.simd.c
	@mkdir -p $$(@D)
	$$(COMPILE) -DSIMD_TARGET=$(1) $$(FLAGS_$(1)) -ffp-contract=fast
endef
$(foreach k,$(KERNELS),$(eval $(call simd_rule,$(k))))

$(CORE_ARCHIVE): $(CORE_OBJS) $(BUILD)/src/base/standalone.o
	rm -f $@ && $(AR) crs $@ $^

$(DATA_built): $(sort $(wildcard extension/[0-9]*.sql))
	@mkdir -p $(@D)
	cat $^ > $@

include $(sort $(wildcard mk/*.mk))
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
