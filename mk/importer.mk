# The importer is the only program that links the large third-party parsers.
APT_BUILD += libassimp-dev libexpat1-dev libjansson-dev libopenexr-dev libseccomp-dev \
	libtiff-dev libzip-dev pkgconf
IMPORTER = $(BUILD)/pgshape_importer
IMPORTER_OBJS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/importer/*.c))
IMPORTER_LIBS = -lassimp -lexpat -ljansson -lresolv -lseccomp -ltiff -lzip \
	$(filter -lOpenEXRCore%,$(shell pkg-config --libs OpenEXR))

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
