/* Errors and other messages, formatted for the host. */
#include "base/host.h"

#include <stdarg.h>
#include <stdio.h>

static __attribute__((format(printf, 4, 0))) Failure
describe(FailureKind kind, const char *detail, const char *hint, const char *format, va_list args)
{
	Failure failure = {.kind = kind};

	(void) vsnprintf(failure.message, sizeof(failure.message), format, args);
	(void) snprintf(failure.detail, sizeof(failure.detail), "%s", detail);
	(void) snprintf(failure.hint, sizeof(failure.hint), "%s", hint);
	return failure;
}

void
fail(FailureKind kind, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	Failure failure = describe(kind, "", "", format, args);
	va_end(args);
	host_fail(&failure);
}

void
fail_hint(FailureKind kind, const char *hint, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	Failure failure = describe(kind, "", hint, format, args);
	va_end(args);
	host_fail(&failure);
}

void
fail_detail(FailureKind kind, const char *detail, const char *hint, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	Failure failure = describe(kind, detail, hint, format, args);
	va_end(args);
	host_fail(&failure);
}

char *
text_printf(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	int length = vsnprintf(NULL, 0, format, args);
	va_end(args);

	size_t size = (size_t) MAX(length, 0) + 1;
	char *text = mem_zero(size, 1);

	va_start(args, format);
	(void) vsnprintf(text, size, format, args);
	va_end(args);
	return text;
}

static __attribute__((format(printf, 2, 0))) void
tell(MessageLevel level, const char *format, va_list args)
{
	char text[512];

	(void) vsnprintf(text, sizeof(text), format, args);
	host_message(level, text);
}

void
notice(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	tell(MESSAGE_NOTICE, format, args);
	va_end(args);
}

void
debug_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	tell(MESSAGE_DEBUG, format, args);
	va_end(args);
}
