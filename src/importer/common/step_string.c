#include "importer/common/step_string.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static char *
put_utf8(char *to, uint32_t code)
{
	if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		code = 0xfffd;

	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	*to++ = (char) (more ? 0xff80 >> more | code >> 6 * more : code);
	while (more-- > 0)
		*to++ = (char) (0x80 | (code >> 6 * more & 0x3f));
	return to;
}

static bool
skip(const char **at, const char *prefix)
{
	bool found = strncmp(*at, prefix, strlen(prefix)) == 0;

	*at += found ? strlen(prefix) : 0;
	return found;
}

static bool
take_hex(const char **at, int digits, uint32_t *code)
{
	char copy[9] = "";

	for (int i = 0; i < digits; i++)
		if (!isxdigit((uint8_t) (copy[i] = (*at)[i])))
			return false;
	*code = (uint32_t) strtoul(copy, NULL, 16);
	*at += digits;
	return true;
}

/* Characters of four or eight hexadecimal digits. The shorter may be pairs of UTF-16. */
static char *
decode_run(const char **at, int digits, char *to)
{
	for (uint32_t code, low; take_hex(at, digits, &code);)
	{
		if (code >= 0xd800 && code < 0xdc00 && take_hex(at, digits, &low))
			code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
		to = put_utf8(to, code);
	}
	(void) skip(at, "\\X0\\");
	return to;
}

void
decode_step_string(const char *written, char *text)
{
	const char *at = written + strspn(written, " ");
	char *to = text;

	while (*at)
	{
		const char *next = at;
		uint32_t code;

		if (skip(&next, "\\X2\\") || skip(&next, "\\X4\\"))
			to = decode_run(&next, at[2] == '2' ? 4 : 8, to);
		else if (skip(&next, "\\X\\") && take_hex(&next, 2, &code))
			to = put_utf8(to, code);
		else if (next == at && skip(&next, "\\S\\") && *next)
			to = put_utf8(to, (uint8_t) *next++ | 0x80); /* the upper half of Latin-1 */
		else
		{
			next = at + (at[0] == '\\' && at[1] == '\\' ? 2 : 1);
			*to++ = *at;
		}
		at = next;
	}
	while (to > text && to[-1] == ' ')
		to--;
	*to = '\0';
}

/* Whether the text ends in this type, in any letter case. A line may break anywhere. */
static bool
ends_in(const char *start, const char *end, const char *type)
{
	for (size_t left = strlen(type); left > 0; left--)
	{
		while (end > start && isspace((uint8_t) end[-1]))
			end--;
		if (end == start || toupper((uint8_t) end[-1]) != type[left - 1])
			return false;
		end--;
	}
	return true;
}

static const char *
after_space_and_comments(const char *at, const char *end)
{
	for (; at < end; at++)
		if (end - at > 1 && at[0] == '/' && at[1] == '*')
		{
			const char *close = memmem(at + 2, (size_t) (end - at - 2), "*/", 2);

			at = close ? close + 1 : end - 1;
		}
		else if (!isspace((uint8_t) *at))
			break;
	return at;
}

/* Takes a string that has begun, in which a quote is doubled and a line break means nothing. */
static const char *
take_string(const char *at, const char *end, char *text, size_t room)
{
	size_t length = 0;

	for (; at < end && length < room - 1; at++)
	{
		if (*at == '\'' && (++at == end || *at != '\''))
			break;
		if (*at != '\n' && *at != '\r')
			text[length++] = *at;
	}
	text[length] = '\0';
	decode_step_string(text, text);
	return at;
}

const char *
next_step_reference(const char *at, const char *end, char *name, size_t room)
{
	for (const char *open; (open = memchr(at, '(', (size_t) (end - at)));)
	{
		bool names_a_file = ends_in(at, open, "DOCUMENT") || ends_in(at, open, "DOCUMENT_FILE") ||
							ends_in(at, open, "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT");

		at = after_space_and_comments(open + 1, end);
		if (names_a_file && at < end && *at == '\'')
			return take_string(at + 1, end, name, room);
	}
	return NULL;
}
