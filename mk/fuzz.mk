# test/fuzz/NAME.c is a libFuzzer target, built with ASan and UBSan as $(BUILD)/fuzz/NAME. It starts
# from the files in test/fuzz/seeds/NAME/ and in the folders FUZZ_SEEDS_NAME.
APT_TEST += clang libclang-rt-dev
FUZZ_TARGETS = $(basename $(notdir $(wildcard test/fuzz/*.c)))
FUZZ_CFLAGS = -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link \
	-fno-sanitize-recover=all -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION

.PHONY: fuzz-programs
fuzz-programs:
	@$(MAKE) -s FUZZING=yes BUILD=$(BUILD)/fuzz CC=clang KERNELS=portable KERNEL_OPTIMISATION= \
		EXTRA_CFLAGS='$(EXTRA_CFLAGS) $(FUZZ_CFLAGS)' $(FUZZ_TARGETS:%=$(BUILD)/fuzz/%)

fuzz-seeds-%:
	@echo $(wildcard test/fuzz/seeds/$* $(FUZZ_SEEDS_$*))

IMPORT_FUZZERS = $(filter import_%,$(FUZZ_TARGETS))
$(foreach target,import_3mf import_collada import_gltf import_zip mesh_formats mesh_obj mesh_off \
	mesh_ply mesh_stl, \
	$(eval FUZZ_SEEDS_$(target) = test/meshes))
FUZZ_SEEDS_depth_file = test/depth

ifdef FUZZING
$(FUZZ_TARGETS:%=$(BUILD)/%): $(BUILD)/%: $(BUILD)/test/fuzz/%.o $(SUPPORT_ARCHIVE) $(CORE_ARCHIVE)
	$(LINK_PROGRAM) -fsanitize=fuzzer
endif
