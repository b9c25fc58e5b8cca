# The pgshape program. "make client" builds it alone, for a machine that has libpq but no server.
APT_BUILD += libpq-dev
CLIENT = $(BUILD)/pgshape
CLIENT_OBJS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/client/*.c))

.PHONY: client install-client uninstall-client
all: $(CLIENT)
client: $(CLIENT)

$(CLIENT_OBJS) $(BUILD)/tidy/src/client/main.c.ok: OUR_CPPFLAGS += $(CLIENT_CPPFLAGS)
CLIENT_CPPFLAGS = -idirafter $(shell $(PG_CONFIG) --includedir) '-DPGSHAPE_VERSION="$(EXTVERSION)"'

$(CLIENT): $(CLIENT_OBJS) $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -Wl,--as-needed -lpq -lxxhash -lm

install: install-client
install-client: $(CLIENT)
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	$(INSTALL_PROGRAM) $< '$(DESTDIR)$(bindir)/'

uninstall: uninstall-client
uninstall-client:
	rm -f '$(DESTDIR)$(bindir)/pgshape'
