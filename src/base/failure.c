#include "base/host.h"

#include <stdarg.h>
#include <stdio.h>

static __attribute__((format(printf, 3, 0))) Failure
describe(FailureKind kind, const char *hint, const char *format, va_list args)
{
	Failure failure = {.kind = kind};

	(void) vsnprintf(failure.message, sizeof(failure.message), format, args);
	(void) snprintf(failure.hint, sizeof(failure.hint), "%s", hint);
	return failure;
}

void
fail(FailureKind kind, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	Failure failure = describe(kind, "", format, args);
	va_end(args);
	host_fail(&failure);
}

void
fail_hint(FailureKind kind, const char *hint, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	Failure failure = describe(kind, hint, format, args);
	va_end(args);
	host_fail(&failure);
}
