/* The encoder that is linked into the library. extension/builtin/v1.sql remakes it. */
#include "pg/encoder.h"

#include "utils/memutils.h"

__asm__(".pushsection .rodata\n"
		".balign 64\n"
		"builtin_v1_start: .incbin \"extension/builtin/v1.encoder\"\n"
		"builtin_v1_end:\n"
		".popsection\n");

extern const uint8_t builtin_v1_start[] __attribute__((visibility("hidden")));
extern const uint8_t builtin_v1_end[] __attribute__((visibility("hidden")));

static Bytes
builtin_bytes(void)
{
	return (Bytes){builtin_v1_start, (uintptr_t) builtin_v1_end - (uintptr_t) builtin_v1_start};
}

/* Not in the model cache: decoded in place, its pages are shared by all backends. */
Model
builtin_encoder(void)
{
	static const Encoder *decoded;

	if (!decoded)
	{
		MemoryContext own = AllocSetContextCreate(CurrentMemoryContext, "pgshape built-in encoder",
												  ALLOCSET_DEFAULT_SIZES);
		MemoryContext caller = MemoryContextSwitchTo(own);

		decoded = encoder_decode(builtin_bytes());
		MemoryContextSwitchTo(caller);
		MemoryContextSetParent(own, TopMemoryContext);
	}
	return (Model){builtin_bytes(), decoded};
}

bool
encoder_with_id(FunctionCallInfo fcinfo, uint64_t id, Model *out)
{
	if (id != model_digest(builtin_bytes()).low)
		return model_with_id(fcinfo, id, &encoder_type, out);
	*out = builtin_encoder();
	return true;
}

SQL_FUNCTION(builtin_encoder)
{
	const char *name = ARG_STRING(0);

	if (strcmp(name, "v1") != 0)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("built-in encoder \"%s\" does not exist", name),
				errhint("The only one is \"v1\"."));
	return bytes_datum(builtin_bytes());
}
