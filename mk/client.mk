# The pgshape program. "make client" builds it alone, for a machine that has libpq but no server.
APT_BUILD += libjansson-dev libmicrohttpd-dev libpq-dev libzip-dev zlib1g-dev
APT_TEST += chromium chromium-driver curl pgbouncer python3-psycopg python3-psycopg2 \
	python3-selenium python3-sqlalchemy zip
APT_LINT += eslint node-typescript
CLIENT = $(BUILD)/pgshape
STEP_STRING_OBJ = $(BUILD)/src/importer/common/step_string.o
CLIENT_OBJS = $(patsubst %.c,$(BUILD)/%.o,$(filter src/client/%,$(SOURCES))) $(STEP_STRING_OBJ)

.PHONY: client install-client uninstall-client
all: $(CLIENT)
client: $(CLIENT)

$(BUILD)/src/client/%.o: OUR_CPPFLAGS += $(CLIENT_CPPFLAGS)
CLIENT_CPPFLAGS = -idirafter $(shell $(PG_CONFIG) --includedir) '-DPGSHAPE_VERSION="$(EXTVERSION)"'

# The files that LINK_TEXT() takes in, which the compiler does not list.
$(BUILD)/src/client/sync.o: src/client/sync.sql
$(BUILD)/src/client/ask/commands.o: src/client/ask/commands.sql
$(BUILD)/src/client/serve/api.o: src/client/serve/page.sql
$(BUILD)/src/client/serve/page.o $(BUILD)/src/client/ask/print.o: $(wildcard src/client/page/*)

$(CLIENT): $(CLIENT_OBJS) $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -Wl,--as-needed \
		-ljansson -lmicrohttpd -lpq -lxxhash -lz -lzip -lm

install: install-client
install-client: $(CLIENT)
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	$(INSTALL_PROGRAM) $< '$(DESTDIR)$(bindir)/'

uninstall: uninstall-client
uninstall-client:
	rm -f '$(DESTDIR)$(bindir)/pgshape'

# make browse DIR=FOLDER
.PHONY: browse
browse: setup
	@PG_CONFIG='$(PG_CONFIG)' scripts/browse "$$DIR"

setup-bench setup-lint: APT_BENCH += libcurl4-openssl-dev
$(BUILD)/bench/page: PEER_LIBS = -lcurl

ifdef FUZZING
$(BUILD)/client_references: PEER_LIBS = -ljansson
$(BUILD)/client_references: $(STEP_STRING_OBJ) \
	$(patsubst %,$(BUILD)/src/client/%.o,common/core common/report common/text files/references)
endif
