# Embree is the rasteriser's oracle and its peer.
APT_TEST += libembree-dev
EMBREE_USERS = $(BUILD)/test/unit/render $(BUILD)/bench/render
$(EMBREE_USERS): $(BUILD)/test/peers/embree.o
$(EMBREE_USERS): PEER_LIBS = -lembree3
