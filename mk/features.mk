APT_TEST += g++ libopencv-features2d-dev libvlfeat-dev
APT_BENCH += g++ libopencv-features2d-dev libvlfeat-dev

LOCAL_FEATURE_PROGRAMS = $(addprefix $(BUILD)/,test/unit/detectors test/unit/descriptors \
	bench/local_features)

$(LOCAL_FEATURE_PROGRAMS): $(BUILD)/test/peers/local_features.o
$(LOCAL_FEATURE_PROGRAMS): PEER_LIBS = -lopencv_features2d -lopencv_core -lvl -lstdc++
