# The pgshape program. "make client" builds it alone, for a machine that has libpq but no server.
APT_BUILD += libjansson-dev libpq-dev libzip-dev zlib1g-dev
APT_TEST += pgbouncer zip
CLIENT = $(BUILD)/pgshape
STEP_STRING_OBJ = $(BUILD)/src/importer/cad/step_string.o
CLIENT_OBJS = $(patsubst %.c,$(BUILD)/%.o,$(filter src/client/%,$(SOURCES))) $(STEP_STRING_OBJ)

.PHONY: client install-client uninstall-client
all: $(CLIENT)
client: $(CLIENT)

$(BUILD)/src/client/%.o: OUR_CPPFLAGS += $(CLIENT_CPPFLAGS)
CLIENT_CPPFLAGS = -idirafter $(shell $(PG_CONFIG) --includedir) '-DPGSHAPE_VERSION="$(EXTVERSION)"'

$(CLIENT): $(CLIENT_OBJS) $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -Wl,--as-needed \
		-ljansson -lpq -lxxhash -lz -lzip -lm

install: install-client
install-client: $(CLIENT)
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	$(INSTALL_PROGRAM) $< '$(DESTDIR)$(bindir)/'

uninstall: uninstall-client
uninstall-client:
	rm -f '$(DESTDIR)$(bindir)/pgshape'

ifdef FUZZING
$(BUILD)/client_references: PEER_LIBS = -ljansson
$(BUILD)/client_references: $(STEP_STRING_OBJ) \
	$(patsubst %,$(BUILD)/src/client/%.o,common/core common/report common/text files/references)
endif
