# Embree is the rasteriser's oracle and its peer.
APT_TEST += libembree-dev
EMBREE_USERS = $(BUILD)/test/unit/render $(BUILD)/bench/render
$(EMBREE_USERS): $(BUILD)/test/peers/embree.o
$(EMBREE_USERS): PEER_LIBS = -lembree3

# A seed gives the same shape on machines with and without fused multiply-adds.
GENERATOR_SOURCES = $(wildcard $(addprefix src/mesh/,generate.c kit*.c family_*.c space.c))
$(GENERATOR_SOURCES:%.c=$(BUILD)/%.o): OUR_CFLAGS += -ffp-contract=off
