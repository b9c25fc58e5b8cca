# The simulated sensor of eval/psb_sensor.sql.
KINECT_FRAMES = $(BUILD)/eval/kinect_frames
TEST_PROGRAMS += $(KINECT_FRAMES)

$(KINECT_FRAMES).o: OUR_CPPFLAGS += -Itest
$(KINECT_FRAMES): %: %.o $(BUILD)/test/support/kinect.o $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
