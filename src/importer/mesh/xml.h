/* XML through Expat, as a stream of events. Names lose their namespace prefixes. */
#pragma once

#include "formats/text/scanner.h"
#include "importer/common/archive.h"

/* An encoding in which all text is valid, since programs often name the wrong one. */
#define ANY_BYTES "ISO-8859-1"

/* Any handler may be NULL. Each may call fail(). */
typedef struct XmlHandlers
{
	const char *format;   /* its name in messages */
	const char *encoding; /* overrides what the document says */
	void (*start)(void *arg, const char *name, const char **attributes);
	void (*end)(void *arg, const char *name);
	void (*text)(void *arg, Bytes text);
	void *arg;
	const bool *wants_text; /* if given, `text` is called only while this is true */
} XmlHandlers;

/* Refuses deep nesting and entity declarations. */
void xml_stream_member(Archive *archive, const char *path, const XmlHandlers *handlers);
void xml_stream_bytes(Bytes document, const XmlHandlers *handlers);

/* NULL if there is none. */
const char *xml_attribute(const char *const *attributes, const char *name);

/* For the numbers in an attribute or in an element's text. */
Scanner xml_scanner(const char *text, const char *format);

/* A whole number from 0 up. `what` names it in a message. */
static inline uint32_t
xml_count(const char *text, const char *format, const char *what)
{
	Scanner scanner = xml_scanner(text, format);

	return scan_count(&scanner, what);
}

/* Reads exactly this many numbers. */
void xml_numbers(const char *text, const char *format, double *numbers, int count);

/* A copy of text that was read as ANY_BYTES, with the bytes that the file had. NULL stays NULL. */
char *xml_own_bytes(const char *text);

/* An element's text, which comes in pieces. Start one with {0}. */
typedef struct XmlText
{
	char *data;
	size_t size, capacity;
} XmlText;

void xml_append(XmlText *text, Bytes more);

static inline const char *
xml_text(const XmlText *text)
{
	return text->size > 0 ? text->data : "";
}
