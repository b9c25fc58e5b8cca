CORE_LIBS += -ljpeg -lexif
APT_BUILD += libjpeg-dev libexif-dev
APT_TEST += libopencv-features2d-dev libopencv-imgproc-dev
APT_BENCH += libopencv-features2d-dev libopencv-imgproc-dev

PHOTO_FEATURE_PROGRAMS = $(BUILD)/test/unit/photo_features $(BUILD)/bench/photo_features

$(PHOTO_FEATURE_PROGRAMS): $(BUILD)/test/peers/photo_features.o
$(PHOTO_FEATURE_PROGRAMS): PEER_LIBS = -lopencv_features2d -lopencv_imgproc -lopencv_core -lstdc++
