# The libraries that tests take as oracles and benchmarks as rivals. A program names them in
# PEER_LIBS, and its shims from test/peers as prerequisites.
APT_TEST += g++ libembree-dev liblinear-dev libopencv-features2d-dev libopencv-imgproc-dev \
	libsvm-dev libvlfeat-dev
APT_BENCH += libfaiss-dev python3-sklearn

# make bench AVX2_ONLY=1 BUILD=build/avx2 measures as on a processor without AVX-512.
ifdef AVX2_ONLY
FLAGS_avx512 = $(FLAGS_avx2)
endif

UNIT = $(BUILD)/test/unit
BENCH = $(BUILD)/bench
PEERS = $(BUILD)/test/peers
PEER_CXXFLAGS = -O2 -Wall -Wextra $(EXTRA_CFLAGS) -Isrc -Itest -isystem /usr/include/opencv4
FAISS_LIBS = -lfaiss -lopenblas -lgomp -lstdc++
OPENCV_LIBS = -lopencv_features2d -lopencv_imgproc -lopencv_core -lstdc++

$(PEERS)/%.o: test/peers/%.cpp
	@mkdir -p $(@D)
	$(CXX) $(PEER_CXXFLAGS) -MMD -MP -c -o $@ $<

$(UNIT)/scenes: $(BUILD)/test/importer/zip_of.o
$(UNIT)/scenes: PEER_LIBS = -lassimp -lzip
$(BENCH)/mesh_read: PEER_LIBS = -lassimp

$(UNIT)/render $(BENCH)/render: $(PEERS)/embree.o
$(UNIT)/render $(BENCH)/render: PEER_LIBS = -lembree3

$(UNIT)/dense $(UNIT)/codebooks $(BENCH)/embed $(BENCH)/sensor: PEER_LIBS = -lvl

$(UNIT)/detectors $(UNIT)/descriptors $(BENCH)/local_features: $(PEERS)/local_features.o
$(UNIT)/detectors $(UNIT)/descriptors $(BENCH)/local_features: PEER_LIBS = -lvl $(OPENCV_LIBS)

$(UNIT)/photo_features $(BENCH)/photo_features: $(PEERS)/photo_features.o
$(UNIT)/photo_features $(BENCH)/photo_features: PEER_LIBS = $(OPENCV_LIBS)

$(BENCH)/codebooks: $(PEERS)/faiss_kmeans.o
$(BENCH)/codebooks: PEER_LIBS = -lvl $(FAISS_LIBS)

$(UNIT)/linear_svm $(BENCH)/linear_svm: $(PEERS)/linear_svm.o
$(UNIT)/linear_svm $(BENCH)/linear_svm: PEER_LIBS = -llinear -lvl

$(UNIT)/kernel_svm: $(PEERS)/libsvm.o
$(UNIT)/kernel_svm: PEER_LIBS = -lsvm

$(BENCH)/classifiers: $(PEERS)/libsvm.o $(PEERS)/flat_index.o
$(BENCH)/classifiers: PEER_LIBS = -lsvm $(FAISS_LIBS)

$(BENCH)/limits: $(KERNELS:%=$(PEERS)/peak.%.o)
