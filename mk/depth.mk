CORE_LIBS += -lspng -llzf
APT_BUILD += libspng-dev liblzf-dev
