APT_BENCH += python3-sklearn

$(BUILD)/bench/limits: $(KERNELS:%=$(BUILD)/test/peers/peak.%.o)
