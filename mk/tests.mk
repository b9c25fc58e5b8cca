# test/unit/NAME.c and bench/NAME.c are programs; peers.mk says which other libraries each links.
# Other programs that tests need are added to TEST_PROGRAMS.
APT_TEST += libcmocka-dev postgresql-MAJOR-pgtap procps
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard test/unit/*.c))
BENCHES = $(patsubst %.c,$(BUILD)/%,$(filter-out bench/harness.c,$(wildcard bench/*.c)))
TEST_CPPFLAGS = -Itest -idirafter $(includedir)
LINK_PROGRAM = $(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(SUPPORT_ARCHIVE) \
	$(CORE_ARCHIVE) $(PEER_LIBS) $(CORE_LIBS)

export BUILD PG_CONFIG KERNELS

$(BUILD)/test/%.o $(BUILD)/bench/%.o: OUR_CPPFLAGS += $(TEST_CPPFLAGS)

$(SUPPORT_ARCHIVE): $(patsubst %.c,$(BUILD)/%.o,$(wildcard test/support/*.c))
	rm -f $@ && $(AR) crs $@ $^

$(UNIT_TESTS): %: %.o $(SUPPORT_ARCHIVE) $(CORE_ARCHIVE)
	$(LINK_PROGRAM) -lcmocka

$(BENCHES): %: %.o $(BUILD)/bench/harness.o $(SUPPORT_ARCHIVE) $(CORE_ARCHIVE)
	$(LINK_PROGRAM) -lpq

PROBE = $(SERVER_BUILD)/probe.so
TEST_PROGRAMS += $(PROBE)

$(PROBE): test/probe/probe.c
	@mkdir -p $(@D)
	$(CC) $(SERVER_CPPFLAGS) $(OUR_CFLAGS) $(LDFLAGS) -shared -o $@ $<

TESTS = test/server test/unit test/tap sql README.md docs test/fuzz

.PHONY: test test-all list-tests test-programs bench bench-programs
test: setup-test
	@test/run $(TESTS)

test-all: test
	@JOBS=1 test/run test/long

list-tests:
	@echo $(TESTS)

test-programs: all $(TEST_PROGRAMS)

# make bench ONLY='NAME...' runs some of them. The last prints a table of its own.
CHOSEN_BENCHES = $(if $(ONLY),$(ONLY:%=$(BUILD)/bench/%), \
	$(filter-out %/interface,$(BENCHES)) $(BUILD)/bench/interface)

bench: setup-bench
	@$(MAKE) -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) bench-programs
	@scripts/server run bench/run $(CHOSEN_BENCHES)

bench-programs: all $(CHOSEN_BENCHES)
