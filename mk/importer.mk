# The importers are the only programs that link large third-party parsers. pgshape_importer reads
# meshes and pgshape_images images, so that neither waits for the other's libraries to load.
APT_BUILD += g++ libassimp-dev libdraco-dev libexpat1-dev libjansson-dev libopenexr-dev \
	libseccomp-dev libtiff-dev libzip-dev pkgconf zlib1g-dev
objects_in = $(patsubst %,$(BUILD)/%.o,$(basename $(wildcard $(1:%=%/*.c) $(1:%=%/*.cpp))))
IMPORTER_COMMON_OBJS = $(call objects_in,src/importer/common)
IMPORTER_COMMON_LIBS = -lseccomp -lzip
MESH_IMPORTER_OBJS = $(call objects_in,src/importer/mesh src/importer/solid)
MESH_IMPORTER_LIBS = -ldraco -lexpat -ljansson -lresolv -lstdc++ -lz
IMPORTERS = $(BUILD)/pgshape_importer $(BUILD)/pgshape_images

all: $(IMPORTERS)

$(BUILD)/pgshape_importer: $(MESH_IMPORTER_OBJS)
$(BUILD)/pgshape_importer: IMPORTER_LIBS = -lassimp $(MESH_IMPORTER_LIBS)
$(BUILD)/pgshape_images: $(call objects_in,src/importer)
$(BUILD)/pgshape_images: IMPORTER_LIBS = -ltiff -lwebpdemux -lwebp $(shell pkg-config --libs OpenEXR) \
	-lstdc++

$(IMPORTERS): $(IMPORTER_COMMON_OBJS) $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(CORE_ARCHIVE) -Wl,--as-needed \
		$(IMPORTER_LIBS) $(IMPORTER_COMMON_LIBS) $(CORE_LIBS)

$(BUILD)/src/importer/%.o: src/importer/%.cpp
	@mkdir -p $(@D)
	$(if $(FUZZING),clang++,$(CXX)) -std=gnu++17 $(OUR_CPPFLAGS) -MMD -MP -c -o $@ $< \
		$(filter-out -std=% -Wmissing-prototypes,$(OUR_CFLAGS)) -fno-sanitize=vptr

.PHONY: install-importer uninstall-importer
install: install-importer
install-importer: $(IMPORTERS)
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	$(INSTALL_PROGRAM) $^ '$(DESTDIR)$(pkglibdir)/'

uninstall: uninstall-importer
uninstall-importer:
	rm -f $(IMPORTERS:$(BUILD)/%='$(DESTDIR)$(pkglibdir)/%')

APT_TEST += assimp-testmodels
STAND_IN = $(BUILD)/test/importer/stand_in
TEST_PROGRAMS += $(STAND_IN)

$(STAND_IN): %: %.o $(IMPORTER_COMMON_OBJS) $(SUPPORT_ARCHIVE) $(CORE_ARCHIVE)
	$(LINK_PROGRAM) $(IMPORTER_COMMON_LIBS)

ZIPPING_TESTS = $(patsubst %,$(BUILD)/test/unit/%,archives slicers)
$(ZIPPING_TESTS): $(BUILD)/test/importer/zip_of.o
$(ZIPPING_TESTS): PEER_LIBS = -lzip
$(BUILD)/test/unit/gltf: $(BUILD)/test/peers/draco_file.o
$(BUILD)/test/unit/gltf: PEER_LIBS = -ldraco -lstdc++

ifdef FUZZING
$(IMPORT_FUZZERS:%=$(BUILD)/%): PEER_LIBS = $(MESH_IMPORTER_LIBS) -lzip
$(IMPORT_FUZZERS:%=$(BUILD)/%): $(BUILD)/test/importer/fuzz_job.o $(BUILD)/test/importer/zip_of.o \
	$(filter-out %/assimp.o %/main.o %/serve.o %/sandbox.o,$(MESH_IMPORTER_OBJS) $(IMPORTER_COMMON_OBJS))
endif
