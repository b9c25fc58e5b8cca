CORE_LIBS += -lspng -llzf
IMPORTER_LIBS += -ltiff $(filter -lOpenEXRCore%,$(shell pkg-config --libs OpenEXR))
APT_BUILD += libspng-dev liblzf-dev libtiff-dev libopenexr-dev pkgconf

# The simulated sensor of eval/psb_sensor.sql.
$(BUILD)/eval/%.o: OUR_CPPFLAGS += -Itest
$(BUILD)/eval/kinect_frames: $(BUILD)/eval/kinect_frames.o $(BUILD)/test/support/kinect.o \
		$(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

$(BUILD)/bench/sensor: PEER_LIBS = -lvl

FUZZ_SEEDS_depth_file = test/depth
