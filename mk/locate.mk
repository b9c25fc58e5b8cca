# What fits the weights of locate's score, and the rival in its benchmark.
LOCATE_WEIGHTS = $(BUILD)/eval/locate_weights
TEST_PROGRAMS += $(LOCATE_WEIGHTS)

$(LOCATE_WEIGHTS).o: OUR_CPPFLAGS += -Itest
$(LOCATE_WEIGHTS): %: %.o $(BUILD)/test/support/libraries.o $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

APT_BENCH += libopencv-contrib-dev
$(BUILD)/bench/locate: $(BUILD)/test/peers/surface_matching.o
$(BUILD)/bench/locate: PEER_LIBS = -lopencv_surface_matching -lopencv_core -lstdc++
