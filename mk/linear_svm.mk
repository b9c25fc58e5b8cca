# LIBLINEAR and VLFeat are the linear SVM's oracle and its peers.
APT_TEST += liblinear-dev libvlfeat-dev
LINEAR_SVM_USERS = $(BUILD)/test/unit/linear_svm $(BUILD)/bench/linear_svm

$(LINEAR_SVM_USERS): $(BUILD)/test/peers/linear_svm.o
$(LINEAR_SVM_USERS): PEER_LIBS = -llinear -lvl
