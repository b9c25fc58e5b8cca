APT_DEB = dpkg-dev
APT_TEST += git
DIST = pgshape-$(EXTVERSION)

.PHONY: dist deb

# The last commit. PGXN takes the zip.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=$(DIST)/ -o $(BUILD)/$(DIST).tar.gz HEAD
	git archive --prefix=$(DIST)/ -o $(BUILD)/$(DIST).zip HEAD

deb: setup-deb
	@scripts/deb $(EXTVERSION)
