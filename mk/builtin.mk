# The built-in encoder is linked into the library. "make builtin" trains it again.
$(BUILD)/src/encoder/builtin.o: $(wildcard extension/builtin/*.encoder)

.PHONY: builtin
builtin:
	scripts/server run psql -XqAt -f extension/builtin/v1.sql -o $(BUILD)/v1.base64
	base64 -d $(BUILD)/v1.base64 > extension/builtin/v1.encoder
