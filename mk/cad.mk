# pgshape_cad reads STEP and IGES. It is built if OpenCASCADE's headers are in OCCT_INCLUDE.
APT_BUILD += g++ libocct-data-exchange-dev
OCCT_INCLUDE ?= /usr/include/opencascade
OCCT_FOUND = $(wildcard $(OCCT_INCLUDE)/STEPControl_ActorRead.hxx)

# Version 7.8 renamed the libraries of the two formats.
OCCT_LIBS = $(if $(wildcard $(OCCT_INCLUDE)/DE_PluginHolder.hxx),-lTKDESTEP -lTKDEIGES, \
	-lTKSTEP -lTKSTEPBase -lTKIGES) -lTKXSBase -lTKMesh -lTKShHealing -lTKPrim -lTKTopAlgo \
	-lTKBRep -lTKGeomBase -lTKG3d -lTKG2d -lTKMath -lTKernel -lstdc++
OCCT_CXXFLAGS = -std=gnu++17 -O2 -g -fPIC -Wall -Wextra -Isrc -isystem $(OCCT_INCLUDE) \
	$(USER_CFLAGS) $(EXTRA_CFLAGS)

CAD = $(BUILD)/pgshape_cad
CAD_OBJS = $(patsubst %,$(BUILD)/%.o,$(basename \
	$(wildcard src/importer/cad/*.c src/importer/cad/*.cpp src/importer/common/*.c)))

$(BUILD)/src/importer/cad/%.o: src/importer/cad/%.cpp
	@mkdir -p $(@D)
	$(CXX) $(OCCT_CXXFLAGS) -MMD -MP -c -o $@ $<

$(CAD): $(CAD_OBJS) $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(OCCT_LIBS) \
		$(IMPORTER_COMMON_LIBS) $(CORE_LIBS)

.PHONY: install-cad uninstall-cad missing-cad
ifneq ($(OCCT_FOUND),)
all: $(CAD)
install: install-cad
else
all: missing-cad
endif

missing-cad:
	@echo 'OpenCASCADE was not found, so this build cannot read STEP or IGES files.' \
		'Run "make setup", or set OCCT_INCLUDE.' >&2

install-cad: $(CAD)
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	$(INSTALL_PROGRAM) $< '$(DESTDIR)$(pkglibdir)/'

uninstall: uninstall-cad
uninstall-cad:
	rm -f '$(DESTDIR)$(pkglibdir)/pgshape_cad'

# Draw cannot load its modules without the links in its development package.
setup-bench: APT_BENCH += libocct-draw-dev occt-draw

# Tests and benchmarks have OpenCASCADE write their files.
OCCT_PEERS = $(BUILD)/test/unit/cad $(BUILD)/bench/step

$(BUILD)/test/peers/occt.o: PEER_CXXFLAGS += -isystem $(OCCT_INCLUDE)
$(OCCT_PEERS): $(BUILD)/test/peers/occt.o
$(OCCT_PEERS): PEER_LIBS = -lTKOffset -lTKBO $(OCCT_LIBS)
$(BUILD)/test/unit/step: $(BUILD)/test/importer/zip_of.o
$(BUILD)/test/unit/step: PEER_LIBS = -lzip

FUZZ_SEEDS_import_step = test/cad
ifdef FUZZING
$(BUILD)/import_step: PEER_LIBS = -lzip
$(BUILD)/import_step: $(BUILD)/test/importer/fuzz_job.o $(patsubst %.c,$(BUILD)/%.o, \
	$(wildcard $(patsubst %,src/importer/cad/%.c,step* part21 entity pieces)) \
	$(patsubst %,src/importer/common/%.c,archive directory request scene step_string))
endif
