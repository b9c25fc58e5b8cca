# The importer is the only program that links the large third-party parsers.
APT_BUILD += libassimp-dev libexpat1-dev libjansson-dev libopenexr-dev libseccomp-dev \
	libtiff-dev libzip-dev pkgconf zlib1g-dev
IMPORTER = $(BUILD)/pgshape_importer
objects_in = $(patsubst %,$(BUILD)/%.o,$(basename $(wildcard $(1:%=%/*.c) $(1:%=%/*.cpp))))
IMPORTER_COMMON_OBJS = $(call objects_in,src/importer/common)
IMPORTER_MESH_OBJS = $(call objects_in,src/importer/mesh src/importer/solid)
IMPORTER_COMMON_LIBS = -lseccomp -lzip
IMPORTER_OBJS = $(call objects_in,src/importer) $(IMPORTER_MESH_OBJS) $(IMPORTER_COMMON_OBJS)
IMPORTER_LIBS = -lassimp -lexpat -ljansson -lresolv -ltiff -lz $(IMPORTER_COMMON_LIBS)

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

$(STAND_IN): %: %.o $(IMPORTER_COMMON_OBJS) $(SUPPORT_ARCHIVE) $(CORE_ARCHIVE)
	$(LINK_PROGRAM) $(IMPORTER_COMMON_LIBS)

ifdef FUZZING
$(IMPORT_FUZZERS:%=$(BUILD)/%): PEER_LIBS = -lexpat -ljansson -lresolv -lz -lzip
$(IMPORT_FUZZERS:%=$(BUILD)/%): $(BUILD)/test/importer/fuzz_job.o $(BUILD)/test/importer/zip_of.o \
	$(filter-out %/assimp.o %/serve.o %/sandbox.o,$(IMPORTER_MESH_OBJS) $(IMPORTER_COMMON_OBJS))
endif
