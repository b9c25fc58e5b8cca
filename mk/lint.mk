APT_LINT += clang-format clang-tidy flake8 mypy shellcheck
C_FILES = $(shell find src test bench eval -name '*.[ch]' -o -name '*.cpp')
TIDY_STAMPS = $(patsubst %,$(BUILD)/tidy/%.ok,$(filter-out %.h,$(C_FILES)))
TIDY_FLAGS = $(OUR_CPPFLAGS) $(TEST_CPPFLAGS) $(SERVER_CPPFLAGS) $(CLIENT_CPPFLAGS) $(OUR_CFLAGS)
TIDY_KERNEL = $(lastword $(filter portable avx2,$(KERNELS)))

.PHONY: lint tidy check-format
lint: setup-lint
	@test/run test/lint

check-format:
	@clang-format --dry-run --Werror $(C_FILES)

# make tidy ONLY='FILE...' checks some files.
tidy: $(if $(ONLY),$(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c %.cpp,$(ONLY))),$(TIDY_STAMPS))

$(BUILD)/tidy/%.simd.c.ok: TIDY_FLAGS += -DSIMD_TARGET=$(TIDY_KERNEL) $(FLAGS_$(TIDY_KERNEL))
$(BUILD)/tidy/%.cpp.ok: TIDY_FLAGS = -std=gnu++17 $(PEER_CXXFLAGS) -isystem $(OCCT_INCLUDE)

$(BUILD)/tidy/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	@$(CC) $(TIDY_FLAGS) -MM -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) -fno-caret-diagnostics -Xclang -analyzer-config \
		-Xclang max-nodes=20000
	@touch $@
