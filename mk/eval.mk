# The simulated sensor of eval/psb_sensor.sql.
KINECT_FRAMES = $(BUILD)/eval/kinect_frames
TEST_PROGRAMS += $(KINECT_FRAMES)

$(KINECT_FRAMES).o: OUR_CPPFLAGS += -Itest
$(KINECT_FRAMES): %: %.o $(BUILD)/test/support/kinect.o $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

# What depth_objects() and the confirmation of crops are tuned on.
TUNERS = $(BUILD)/eval/piles $(BUILD)/eval/confirm_weights

$(TUNERS:=.o): OUR_CPPFLAGS += -Itest
$(TUNERS): %: %.o $(BUILD)/test/support/tabletop.o $(BUILD)/test/support/kinect.o $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
