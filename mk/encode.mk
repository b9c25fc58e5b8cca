APT_TEST += libvlfeat-dev
APT_BENCH += libvlfeat-dev libfaiss-dev

$(addprefix $(BUILD)/,test/unit/dense test/unit/codebooks bench/embed bench/codebooks): PEER_LIBS = -lvl
