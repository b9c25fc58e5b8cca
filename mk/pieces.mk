# The pieces and edits of eval/align.sql and eval/edits.sql, and the rival of bench/match.c.
PIECES = $(BUILD)/eval/pieces
TEST_PROGRAMS += $(PIECES)

$(PIECES).o: OUR_CPPFLAGS += -Itest
$(PIECES): %: %.o $(BUILD)/test/support/pieces.o $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

APT_BENCH += libopen3d-dev
OPEN3D_CXXFLAGS = -isystem /usr/include/eigen3 -DFMT_SHARED

$(BUILD)/test/peers/open3d.o $(BUILD)/tidy/test/peers/open3d.cpp.ok: PEER_CXXFLAGS += $(OPEN3D_CXXFLAGS)
$(BUILD)/bench/match: $(BUILD)/test/peers/open3d.o
$(BUILD)/bench/match: PEER_LIBS = -lOpen3D -lfmt -lstdc++
