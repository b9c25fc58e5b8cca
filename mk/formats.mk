# What the writers of meshes and the readers of EXR and WebP files need to be built.
APT_BUILD += libwebp-dev zlib1g-dev
CORE_LIBS += -lz

EXR_CPPFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I OpenEXR))
$(BUILD)/tidy/src/importer/exr.cpp.ok: TIDY_FLAGS += $(EXR_CPPFLAGS)
$(BUILD)/src/importer/exr.o: OUR_CPPFLAGS += $(EXR_CPPFLAGS)

# The tests write images with other programs' libraries, and read our meshes with them.
$(BUILD)/test/unit/image_files: $(BUILD)/test/peers/exr_files.o
$(BUILD)/test/peers/exr_files.o: PEER_CXXFLAGS += $(EXR_CPPFLAGS)
$(BUILD)/tidy/test/peers/exr_files.cpp.ok: TIDY_FLAGS += $(EXR_CPPFLAGS)
$(BUILD)/test/unit/image_files: PEER_LIBS = -ltiff -lwebpmux -lwebp $(shell pkg-config --libs OpenEXR) -lstdc++
$(BUILD)/test/unit/mesh_write: PEER_LIBS = -lassimp
