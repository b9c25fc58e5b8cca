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

# A value of each type as this version stores it. Run it once, just before a release.
samples:
	scripts/server run psql -Xq -v ON_ERROR_STOP=1 -f test/samples/make.sql \
		-o test/samples/$(EXTVERSION).tsv
