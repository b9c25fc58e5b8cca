# test/unit/NAME.c and bench/NAME.c are programs. One that calls a peer gets it from a line such as
#	$(BUILD)/test/unit/NAME: PEER_LIBS = -lvl
# and, for a C++ peer, names a shim $(BUILD)/test/peers/NAME.o as a prerequisite.
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard test/unit/*.c))
BENCHES = $(patsubst %.c,$(BUILD)/%,$(filter-out bench/harness.c,$(wildcard bench/*.c)))
SUPPORT_ARCHIVE = $(BUILD)/libsupport.a
LINK_PROGRAM = $(CC) $(EXTRA_CFLAGS) -o $@ $(filter %.o,$^) $(SUPPORT_ARCHIVE) $(CORE_ARCHIVE) \
	$(PEER_LIBS) $(CORE_LIBS)

$(BUILD)/test/%.o $(BUILD)/bench/%.o: OUR_CPPFLAGS += -Itest -isystem $(includedir)

$(BUILD)/test/peers/%.o: test/peers/%.cpp
	@mkdir -p $(@D)
	$(CXX) -O2 -Wall -Wextra $(EXTRA_CFLAGS) -isystem /usr/include/opencv4 -MMD -MP -c -o $@ $<

$(SUPPORT_ARCHIVE): $(patsubst %.c,$(BUILD)/%.o,$(wildcard test/support/*.c))
	rm -f $@ && $(AR) crs $@ $^

$(UNIT_TESTS): %: %.o $(SUPPORT_ARCHIVE) $(CORE_ARCHIVE)
	$(LINK_PROGRAM) -lcmocka

$(BENCHES): %: %.o $(BUILD)/bench/harness.o $(SUPPORT_ARCHIVE) $(CORE_ARCHIVE)
	$(LINK_PROGRAM) -lpq
