# These install the Debian packages that are missing. PostgreSQL may be among them, so a target
# that needs one builds in a nested make. MAJOR in a name stands for PostgreSQL's version.
SETUP = @PG_CONFIG='$(PG_CONFIG)' scripts/setup $(APT_BUILD) postgresql-MAJOR

.PHONY: setup setup-test setup-bench setup-lint setup-deb
setup:
	$(SETUP)
setup-test:
	$(SETUP) $(APT_TEST)
setup-bench:
	$(SETUP) $(APT_TEST) $(APT_BENCH)
setup-lint:
	$(SETUP) $(APT_TEST) $(APT_BENCH) $(APT_LINT)
setup-deb:
	$(SETUP) $(APT_DEB)
