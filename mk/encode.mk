APT_TEST += libvlfeat-dev
APT_BENCH += libvlfeat-dev libfaiss-dev

$(addprefix $(BUILD)/,test/unit/dense test/unit/codebooks bench/embed bench/codebooks): PEER_LIBS = -lvl

$(SERVER_BUILD)/builtin.o: extension/builtin/v1.encoder

.PHONY: builtin
builtin:
	scripts/server run psql -XqAt -f extension/builtin/v1.sql -o $(BUILD)/v1.base64
	base64 -d $(BUILD)/v1.base64 > extension/builtin/v1.encoder

$(BUILD)/bench/codebooks: $(BUILD)/test/peers/faiss_kmeans.o
$(BUILD)/bench/codebooks: PEER_LIBS += -lfaiss -lopenblas -lgomp -lstdc++
