#include "formats/text/scanner.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <strings.h>

#define BYTES_BETWEEN_PAUSES (1 << 20)
#define MAX_UTF16_BYTES (200 << 20) /* its conversion cannot be interrupted */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define CTRL_Z 0x1a

bool
starts_with(Bytes bytes, const char *prefix)
{
	return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static bool
has_at(const Scanner *scanner, const uint8_t *at, const char *text)
{
	return starts_with((Bytes){at, (size_t) (scanner->end - at)}, text);
}

static Bytes
from_utf16(Bytes bytes)
{
	if (bytes.size > MAX_UTF16_BYTES)
		fail_hint(PAST_LIMIT, "Save it as UTF-8.", "UTF-16 file is larger than the limit of %d MB",
				  MAX_UTF16_BYTES >> 20);

	size_t capacity = bytes.size / 2 * 3, room = capacity;
	char *text = mem_alloc(capacity, 1), *in = (char *) bytes.data, *out = text;
	iconv_t converter = iconv_open("UTF-8", "UTF-16");

	if ((intptr_t) converter == -1)
		fail(OUTSIDE_FAULT, "could not convert from UTF-16: %s", strerror(errno));
	(void) iconv(converter, &in, &bytes.size, &out, &room);
	(void) iconv_close(converter);
	if (bytes.size > 0)
		fail(BAD_DATA, "file starts as UTF-16 text, but is truncated or damaged");
	return (Bytes){(const uint8_t *) text, capacity - room};
}

Bytes
text_in_utf8(Bytes bytes)
{
	if (starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff"))
		return from_utf16(bytes);
	if (starts_with(bytes, BYTE_ORDER_MARK))
		return (Bytes){bytes.data + 3, bytes.size - 3};
	return bytes;
}

bool
is_text(Bytes bytes)
{
	uint8_t control = 0;

	for (size_t i = 0; i < bytes.size; i++)
		control |= (bytes.data[i] < ' ') & ((uint8_t) (bytes.data[i] - '\t') > '\r' - '\t');
	return !control;
}

Scanner
scanner_open(Bytes text, const char *format)
{
	return (Scanner){text.data, text.data + text.size, text.data, format, text.data};
}

/* C's end of a string, and DOS's end of a file. */
static bool
is_end_mark(uint8_t c)
{
	return c == 0 || c == CTRL_Z;
}

void
scanner_trim(Scanner *scanner)
{
	for (const uint8_t *at = scanner->end; at > scanner->at && at[-1] <= ' '; at--)
		if (is_end_mark(at[-1]))
			scanner->end = at - 1;
	scanner->pause = scanner->at;
}

void
scanner_pause(Scanner *scanner)
{
	check_interrupts();
	scanner->pause = scanner->at + MIN(scanner->end - scanner->at, BYTES_BETWEEN_PAUSES);
}

static size_t
line_number(const Scanner *scanner)
{
	size_t line = 1;

	for (const uint8_t *at = scanner->start; at < scanner->at; at++)
	{
		if ((at - scanner->start) % BYTES_BETWEEN_PAUSES == 0)
			check_interrupts();
		line += *at == '\n' || (*at == '\r' && scan_peek(scanner, at + 1) != '\n');
	}
	return line;
}

void
scanner_expected(const Scanner *scanner, const char *what)
{
	Scanner rest = *scanner;
	Bytes word = scan_word(&rest);

	if (!scanner->start)
		fail(BAD_DATA, "invalid %s file: it has \"%.*s\" where %s should be", scanner->format,
			 (int) MIN(word.size, 40), word.data, what);

	size_t line = line_number(scanner);

	if (word.size == 0 && !scan_next_line(&rest))
		fail(BAD_DATA, "%s file is truncated: it ends in line %zu, where %s should be",
			 scanner->format, line, what);
	if (word.size == 0)
		fail(BAD_DATA, "invalid %s file: line %zu ends where %s should be", scanner->format, line,
			 what);
	if (!is_text(word))
		fail(BAD_DATA, "invalid %s file: line %zu has binary data where %s should be",
			 scanner->format, line, what);
	fail(BAD_DATA, "%s %s file: line %zu has \"%.*s\" where %s should be",
		 rest.at == rest.end ? "truncated or invalid" : "invalid", scanner->format, line,
		 (int) MIN(word.size, 40), word.data, what);
}

/* Steps over a backslash and the line end after it, if that is what is at hand. */
static bool
join_lines(Scanner *scanner)
{
	const uint8_t *at = scanner->at + 1;

	while (scan_peek(scanner, at) == ' ' || scan_peek(scanner, at) == '\t')
		at++;
	if (at == scanner->end || (*at != '\n' && *at != '\r'))
		return false;
	scanner->at = at + (has_at(scanner, at, "\r\n") ? 2 : 1);
	return true;
}

bool
scan_more_slowly(Scanner *scanner)
{
	for (;; scan_pause_if_due(scanner))
	{
		uint8_t c = scan_peek(scanner, scanner->at);

		if (c == '#')
			scan_skip_line(scanner);
		if (c == '#' || c == '\n' || c == '\r')
			return false;

		/* A lone end mark is left where files were joined. A run of NULs is lost data. */
		uint8_t next = scan_peek(scanner, scanner->at + 1);

		if (c == ' ' || (c >= '\t' && c < '\r') ||
			(is_end_mark(c) && (next == '\n' || next == '\r')))
			scanner->at++;
		else if (has_at(scanner, scanner->at, NO_BREAK_SPACE))
			scanner->at += 2;
		else if (has_at(scanner, scanner->at, BYTE_ORDER_MARK))
			scanner->at += 3; /* where files were joined */
		else if (!(c == '\\' && scanner->joins_lines && join_lines(scanner)))
			return true;
	}
}

bool
scan_next_line_slowly(Scanner *scanner)
{
	for (;; scanner->at++)
	{
		if (scanner->at >= scanner->pause)
			scanner_pause(scanner);
		if (scan_more(scanner))
			return true;
		if (scanner->at == scanner->end)
			return false;
	}
}

Bytes
scan_word(Scanner *scanner)
{
	bool present = scan_more(scanner);
	const uint8_t *word = scanner->at;

	if (present)
		for (scanner->at++;
			 scan_peek(scanner, scanner->at) > ' ' && !has_at(scanner, scanner->at, NO_BREAK_SPACE);
			 scanner->at++)
			scan_pause_if_due(scanner);
	scan_pause_if_due(scanner);
	return (Bytes){word, (size_t) (scanner->at - word)};
}

static int
lower_case(uint8_t c)
{
	return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

bool
word_is(Bytes word, const char *keyword)
{
	if (word.size != strlen(keyword))
		return false;
	for (size_t i = 0; i < word.size; i++)
		if (lower_case(word.data[i]) != lower_case((uint8_t) keyword[i]))
			return false;
	return true;
}

/* Old Windows programs print NaN and infinity as 1.#QNAN, -1.#IND and 1.#INF. */
static bool
is_windows_nan(const Scanner *scanner, const uint8_t *at)
{
	return at - scanner->at >= 2 && (at[-1] | 2) == '.' && at[-2] == '1' &&
		   scan_peek(scanner, at) == '#';
}

static bool
take_number(Scanner *scanner, double *value)
{
	char text[400], *rest;
	size_t length = 0;
	const uint8_t *at = scanner->at;

	check_interrupts();
	for (uint8_t c; (c = scan_peek(scanner, at)) > ' ' && c != '#' && c != '\\'; at++)
	{
		if (has_at(scanner, at, NO_BREAK_SPACE))
			break;
		if (length == sizeof(text) - 1 || (c | 0x20) == 'x')
			return false;
		/* Fortran writes the exponent of a double with D. */
		text[length++] = (char) (c == ',' ? '.' : (c | 0x20) == 'd' && c > '9' ? 'e' : c);
	}
	text[length] = '\0';
	*value = strtod(text, &rest);
	if (is_windows_nan(scanner, at) || strncasecmp(text + (text[0] == '-'), "nan", 3) == 0)
	{
		*value = NAN;
		at = scan_until_below(scanner, at, ' ' + 1);
	}
	else if (length == 0 || *rest != '\0')
		return false;
	scanner->at = at;
	return true;
}

double
scan_number_slowly(Scanner *scanner)
{
	double value;

	if (!take_number(scanner, &value))
		scanner_expected(scanner, "a number");
	return value;
}

uint32_t
scan_count_slowly(Scanner *scanner, const char *what)
{
	Scanner before = *scanner;
	double value;

	if (!take_number(scanner, &value) || !(value >= 0) || value != floor(value))
		scanner_expected(&before, what);
	return (uint32_t) MIN(value, UINT32_MAX);
}
