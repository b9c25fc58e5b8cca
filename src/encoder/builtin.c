#include "encoder/builtin.h"

#include "base/digest.h"

/* Read-only data, whose pages all backends share. */
#define INCLUDE_ENCODER(name)                                                                      \
	__asm__(".pushsection .rodata\n"                                                               \
			".balign 64\n"                                                                         \
			"builtin_" #name "_start: .incbin \"extension/builtin/" #name ".encoder\"\n"           \
			"builtin_" #name "_end:\n"                                                             \
			".popsection\n");                                                                      \
	extern const uint8_t builtin_##name##_start[] __attribute__((visibility("hidden")));           \
	extern const uint8_t builtin_##name##_end[] __attribute__((visibility("hidden")))

INCLUDE_ENCODER(v1);
INCLUDE_ENCODER(v2);

/* Stored models refer to these by name, so none may ever change or go. */
const BuiltinEncoder builtin_encoders[BUILTIN_ENCODERS] = {
	{"v1", builtin_v1_start, builtin_v1_end},
	{"v2", builtin_v2_start, builtin_v2_end},
};

Bytes
builtin_bytes(const BuiltinEncoder *builtin)
{
	return (Bytes){builtin->start, (uintptr_t) builtin->end - (uintptr_t) builtin->start};
}

const BuiltinEncoder *
builtin_named(const char *name)
{
	for (int i = 0; i < BUILTIN_ENCODERS; i++)
		if (strcmp(builtin_encoders[i].name, name) == 0)
			return &builtin_encoders[i];
	return NULL;
}

const BuiltinEncoder *
builtin_with_id(uint64_t id)
{
	for (int i = 0; i < BUILTIN_ENCODERS; i++)
		if (model_digest(builtin_bytes(&builtin_encoders[i])).low == id)
			return &builtin_encoders[i];
	return NULL;
}
