# The rival in locate's benchmark.
APT_BENCH += libopencv-contrib-dev
$(BUILD)/bench/locate: $(BUILD)/test/peers/surface_matching.o
$(BUILD)/bench/locate: PEER_LIBS = -lopencv_surface_matching -lopencv_core -lstdc++
