/* XML through Expat, as a stream of events. Names lose their namespace prefixes. */
#pragma once

#include "formats/text/scanner.h"

/* Fills the buffer with the next part of a document, and returns its size: 0 at the end. */
typedef size_t XmlSource(void *source, uint8_t *buffer, size_t room);

/* An encoding in which all text is valid, for where names are only compared with each other. */
#define ANY_BYTES "ISO-8859-1"

/* Any handler may be NULL. All but `end` may call fail(). */
typedef struct XmlHandlers
{
	const char *format;   /* its name in messages */
	const char *encoding; /* overrides what the document says */
	void (*start)(void *arg, const char *name, const char **attributes);
	void (*end)(void *arg, const char *name);
	void (*text)(void *arg, Bytes text);
	void *arg;
} XmlHandlers;

/* Refuses deep nesting and entity declarations. */
void xml_stream(XmlSource *read, void *source, const XmlHandlers *handlers);
void xml_stream_bytes(Bytes document, const XmlHandlers *handlers);

/* NULL if there is none. */
const char *xml_attribute(const char *const *attributes, const char *name);

/* For the numbers in an attribute or in an element's text. */
Scanner xml_scanner(const char *text, const char *format);

/* Reads exactly this many numbers. */
void xml_numbers(const char *text, const char *format, double *numbers, int count);
