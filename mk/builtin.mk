# The built-in encoders are linked into the library. "make builtin" trains the latest again.
$(BUILD)/src/encoder/builtin.o: $(wildcard extension/builtin/*.encoder)

# "make builtin ENCODER=v2" trains one again. It goes to the build folder, since a released one must
# never be replaced.
ENCODER ?= v2

.PHONY: builtin
builtin:
	scripts/server run psql -XqAt -f extension/builtin/$(ENCODER).sql -o $(BUILD)/$(ENCODER).base64
	base64 -d $(BUILD)/$(ENCODER).base64 > $(BUILD)/$(ENCODER).encoder
