# The importer is the only program that links the large third-party parsers.
APT_BUILD += libassimp-dev libexpat1-dev libjansson-dev libseccomp-dev libzip-dev
IMPORTER = $(BUILD)/pgshape_importer
IMPORTER_OBJS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/importer/*.c))
IMPORTER_LIBS += -lassimp -lexpat -ljansson -lresolv -lseccomp -lzip

all: $(IMPORTER)

$(IMPORTER): $(IMPORTER_OBJS) $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(IMPORTER_LIBS) $(CORE_LIBS)

.PHONY: install-importer uninstall-importer
install: install-importer
install-importer: $(IMPORTER)
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	$(INSTALL_PROGRAM) $< '$(DESTDIR)$(pkglibdir)/'

uninstall: uninstall-importer
uninstall-importer:
	rm -f '$(DESTDIR)$(pkglibdir)/pgshape_importer'

APT_TEST += assimp-testmodels
STAND_IN = $(BUILD)/test/importer/stand_in
TEST_PROGRAMS += $(STAND_IN)

$(STAND_IN): %: %.o $(BUILD)/src/importer/serve.o $(BUILD)/src/importer/sandbox.o \
		$(SUPPORT_ARCHIVE) $(CORE_ARCHIVE)
	$(LINK_PROGRAM) -lseccomp

$(BUILD)/test/unit/scenes: $(BUILD)/test/importer/zip_of.o
$(BUILD)/test/unit/scenes: PEER_LIBS = -lassimp -lzip
$(BUILD)/bench/mesh_read: PEER_LIBS = -lassimp

IMPORT_FUZZERS = import_3mf import_collada import_gltf import_zip
$(IMPORT_FUZZERS:%=$(BUILD)/%): PEER_LIBS = -lexpat -ljansson -lresolv -lzip
$(IMPORT_FUZZERS:%=$(BUILD)/%): $(BUILD)/test/importer/no_assimp.o $(BUILD)/test/importer/zip_of.o \
	$(patsubst %,$(BUILD)/src/importer/%.o,3mf archive collada directory gltf gltf_data scene xml \
	xml_tree)
$(foreach target,$(IMPORT_FUZZERS) mesh_formats mesh_obj mesh_off mesh_ply mesh_stl, \
	$(eval FUZZ_SEEDS_$(target) = test/meshes))
