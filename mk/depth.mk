CORE_LIBS += -lspng -llzf
IMPORTER_LIBS += -ltiff $(filter -lOpenEXRCore%,$(shell pkg-config --libs OpenEXR))
APT_BUILD += libspng-dev liblzf-dev libtiff-dev libopenexr-dev pkgconf
