# The simulated sensor of eval/psb_sensor.sql.
KINECT_FRAMES = $(BUILD)/eval/kinect_frames
TEST_PROGRAMS += $(KINECT_FRAMES)

$(KINECT_FRAMES).o: OUR_CPPFLAGS += -Itest
$(KINECT_FRAMES): %: %.o $(BUILD)/test/support/kinect.o $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

# What depth_objects() and the confirmation of crops are tuned on.
TUNERS = $(patsubst %,$(BUILD)/eval/%,piles segment_weights confirm_crops confirm_weights)
TUNING = $(BUILD)/eval/lib/clutter.o $(BUILD)/eval/lib/lessons.o
TEST_PROGRAMS += $(TUNERS)

$(TUNERS:=.o) $(TUNING): OUR_CPPFLAGS += -Itest -Ieval
$(TUNERS): %: %.o $(TUNING) $(BUILD)/test/support/tabletop.o $(BUILD)/test/support/kinect.o $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
