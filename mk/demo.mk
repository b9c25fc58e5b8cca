DEMO_PAGE = $(BUILD)/demo.html

.PHONY: demo
demo: setup
	@echo 'Building, and starting a throwaway server'
	@PG_CONFIG='$(PG_CONFIG)' scripts/server run \
		psql -X -v page='$(abspath $(DEMO_PAGE))' -f demo/demo.sql
