# The peers of the kernel SVM and of KNN.
APT_TEST += libsvm-dev
APT_BENCH += libfaiss-dev

$(BUILD)/test/unit/kernel_svm: $(BUILD)/test/peers/libsvm.o
$(BUILD)/test/unit/kernel_svm: PEER_LIBS = -lsvm

$(BUILD)/bench/classifiers: $(BUILD)/test/peers/libsvm.o $(BUILD)/test/peers/flat_index.o
$(BUILD)/bench/classifiers: PEER_LIBS = -lsvm -lfaiss -lopenblas -lgomp -lstdc++
