APT_DEB = dpkg-dev
APT_TEST += git
DIST = pgshape-$(EXTVERSION)

.PHONY: dist deb samples

# The last commit. PGXN takes the zip.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(DIST)/ -o $(BUILD)/$(DIST).tar.gz HEAD
	git archive --prefix=$(DIST)/ -o $(BUILD)/$(DIST).zip HEAD

deb: setup-deb
	@scripts/deb $(EXTVERSION)

# What later releases must still read and match: a value of each type, some encoders' vectors, and
# a whole database. Run it once, just before a release.
SAMPLES = test/samples/$(EXTVERSION)
MAKE_SAMPLES = psql -Xq -v ON_ERROR_STOP=1 -f test/samples/make

samples:
	scripts/server run $(MAKE_SAMPLES).sql -o $(SAMPLES).tsv
	scripts/server run $(MAKE_SAMPLES)_pins.sql -o $(SAMPLES).pins
	scripts/server run sh -c '$(MAKE_SAMPLES)_database.sql && pg_dump --no-owner -f $(SAMPLES).dump'
	sed -i '/^--/d; /^\\\(un\)\?restrict/d; /^$$/d' $(SAMPLES).dump
