# eval/NAME.c is a program that makes an evaluation's input, or fits weights on simulated scenes.
EVAL_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(wildcard eval/*.c))
TEST_PROGRAMS += $(EVAL_PROGRAMS)

# Not all of test/support, which needs the tests' packages.
EVAL_SUPPORT = $(patsubst %.c,$(BUILD)/%.o,$(wildcard eval/lib/*.c) \
	$(patsubst %,test/support/%.c,kinect libraries pieces tabletop))

$(BUILD)/eval/%.o $(BUILD)/tidy/eval/%.ok: OUR_CPPFLAGS += -Itest -Ieval
$(EVAL_PROGRAMS): %: %.o $(EVAL_SUPPORT) $(CORE_ARCHIVE)
	$(CC) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
