# The rival of bench/match.c.
APT_BENCH += libopen3d-dev
OPEN3D_CXXFLAGS = -isystem /usr/include/eigen3 -DFMT_SHARED

$(BUILD)/test/peers/open3d.o $(BUILD)/tidy/test/peers/open3d.cpp.ok: PEER_CXXFLAGS += $(OPEN3D_CXXFLAGS)
$(BUILD)/bench/match: $(BUILD)/test/peers/open3d.o
$(BUILD)/bench/match: PEER_LIBS = -lOpen3D -lfmt -lstdc++
