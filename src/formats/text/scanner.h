/*
 * Words and numbers from a text file. Lines end with LF, CRLF or CR, and "#" starts a comment.
 * The common cases are inline and take eight bytes at a time.
 */
#pragma once

#include "base/base.h"

typedef struct Scanner
{
	const uint8_t *at, *end;
	const uint8_t *start; /* of the file, for line numbers; NULL if the text is a mere piece */
	const char *format;   /* its name in messages */
	const uint8_t *pause; /* where to check for interrupts next */
	bool joins_lines;     /* a backslash at the end of a line continues it */
} Scanner;

bool starts_with(Bytes bytes, const char *prefix);

/* Leaves out a byte-order mark, and converts UTF-16 that has one. */
Bytes text_in_utf8(Bytes bytes);

/* Whether the bytes hold no control characters but white space. */
bool is_text(Bytes bytes);

Scanner scanner_open(Bytes text, const char *format);

/* Leaves out the NULs and the Ctrl-Z that pad some text files, even between line ends. */
void scanner_trim(Scanner *scanner);

/* Fails, with the line number and the word at hand, or as truncated. */
__attribute__((noreturn)) void scanner_expected(const Scanner *scanner, const char *what);

/* Takes the next word of the line, which is empty at the line's end. */
Bytes scan_word(Scanner *scanner);

/* In any letter case. */
bool word_is(Bytes word, const char *keyword);

/* The rare cases of the functions below. */
void scanner_pause(Scanner *scanner);
bool scan_more_slowly(Scanner *scanner);
bool scan_next_line_slowly(Scanner *scanner);
double scan_number_slowly(Scanner *scanner);

#define EACH_BYTE(value) (0x0101010101010101 * (uint64_t) (value))

/* The next byte. The text behaves as if line ends followed it. */
static inline uint8_t
scan_peek(const Scanner *scanner, const uint8_t *at)
{
	return at < scanner->end ? *at : '\n';
}

static inline uint64_t
scan_peek8(const Scanner *scanner, const uint8_t *at)
{
	uint64_t bytes = EACH_BYTE('\n');

	if (__builtin_expect(scanner->end - at >= 8, true))
		memcpy(&bytes, at, 8);
	else
		for (const uint8_t *last = scanner->end; last > at;)
			bytes = bytes << 8 | *--last;
	return bytes;
}

/* The first byte from `at` on that is below the bound, which is above LF and at most 128. */
static inline const uint8_t *
scan_until_below(const Scanner *scanner, const uint8_t *at, uint8_t bound)
{
	for (;; at += 8)
	{
		uint64_t bytes = scan_peek8(scanner, at);
		uint64_t below = (bytes - EACH_BYTE(bound)) & ~bytes & EACH_BYTE(0x80);

		if (below)
			return at + __builtin_ctzll(below) / 8;
	}
}

/* The same, but it also stops at a byte that is not ASCII, which may start a no-break space. */
static inline const uint8_t *
scan_ascii_until_below(const Scanner *scanner, const uint8_t *at, uint8_t bound)
{
	for (;; at += 8)
	{
		uint64_t bytes = scan_peek8(scanner, at);
		uint64_t stops = ((bytes - EACH_BYTE(bound)) | bytes) & EACH_BYTE(0x80);

		if (stops)
			return at + __builtin_ctzll(stops) / 8;
	}
}

static inline void
scan_pause_if_due(Scanner *scanner)
{
	if (scanner->at > scanner->pause)
		scanner_pause(scanner);
}

/* Passes the word that scan_more() has found. */
static inline void
scan_skip_word(Scanner *scanner)
{
	const uint8_t *end = scan_ascii_until_below(scanner, scanner->at + 1, ' ' + 1);

	if (scan_peek(scanner, end) < 0x80)
		scanner->at = end;
	else
		(void) scan_word(scanner);
	scan_pause_if_due(scanner);
}

/* Moves to the end of the line. */
static inline void
scan_skip_line(Scanner *scanner)
{
	for (uint8_t c; (c = scan_peek(scanner, scanner->at)) != '\n' && c != '\r';)
	{
		scanner->at = scan_until_below(scanner, scanner->at + 1, '\r' + 1);
		scan_pause_if_due(scanner);
	}
}

static inline bool
starts_plain_word(uint8_t c)
{
	return c > '#' && c < 0x80 && c != '\\';
}

/* Moves to the next word of the line. False if there is none. */
static inline bool
scan_more(Scanner *scanner)
{
	uint8_t c;

	while ((c = scan_peek(scanner, scanner->at)) == ' ')
		scanner->at++;
	return starts_plain_word(c) || (c != '\n' && c != '\r' && scan_more_slowly(scanner));
}

/* Moves to the next word, on this line or a later one. False if there is none. */
static inline bool
scan_next_line(Scanner *scanner)
{
	const uint8_t *at = scanner->at;

	while (at < scanner->pause && (*at == '\n' || *at == ' ' || *at == '\r'))
		at++;
	scanner->at = at;
	return (at < scanner->pause && starts_plain_word(*at)) || scan_next_line_slowly(scanner);
}

/* The number whose digits are the bytes, lowest byte first. Each step joins neighbouring groups. */
static inline uint64_t
eight_digits(uint64_t digits)
{
	digits = (digits * (10 * 256 + 1) >> 8) & 0x00ff00ff00ff00ff;
	digits = (digits * (100 * 65536 + 1) >> 16) & 0x0000ffff0000ffff;
	return digits * (10000 * ((uint64_t) 1 << 32) + 1) >> 32;
}

/* The value of up to eight digits at the start of the bytes, and their number. */
static inline uint64_t
leading_digits(uint64_t bytes, int *count)
{
	uint64_t digits = bytes ^ EACH_BYTE('0');

	/* Adding 0x76 sets the top bit of a byte that is above 9. */
	uint64_t others = ((digits + EACH_BYTE(0x76)) | digits) & EACH_BYTE(0x80);

	*count = others ? __builtin_ctzll(others) / 8 : 8;

	/* The shift drops what follows the digits. It is done in halves, since it may be 64. */
	return eight_digits(digits << (32 - 4 * *count) << (32 - 4 * *count));
}

/* Takes the digits at hand, if any, whatever follows them. Saturates at UINT32_MAX. */
static inline bool
scan_digits(Scanner *scanner, uint32_t *value)
{
	int count;
	uint64_t sum = leading_digits(scan_peek8(scanner, scanner->at), &count);

	scanner->at += count;
	if (count == 8)
		for (unsigned digit; (digit = scan_peek(scanner, scanner->at) - '0') < 10; scanner->at++)
			sum = MIN(10 * sum + digit, UINT32_MAX);
	*value = (uint32_t) sum;
	return count > 0;
}

static inline bool
scan_at_word_end(const Scanner *scanner)
{
	uint8_t c = scan_peek(scanner, scanner->at);

	return c <= ' ' || c == '#';
}

/* A whole number from 0 up, however it is spelled. `what` names it in a message. */
uint32_t scan_count_slowly(Scanner *scanner, const char *what);

static inline uint32_t
scan_count(Scanner *scanner, const char *what)
{
	bool present = scan_more(scanner);
	const uint8_t *word = scanner->at;
	uint32_t value;

	if (present && scan_digits(scanner, &value) && scan_at_word_end(scanner))
		return value;
	scanner->at = word;
	return scan_count_slowly(scanner, what);
}

#define MAX_EXACT_POWER 22 /* of ten, in a double */

static inline double
power_of_ten(int exponent)
{
	static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
									1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
									1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

	return powers[exponent];
}

/*
 * The next word of the line as a number, with a decimal point or comma. It may be NaN. Up to 18
 * digits with a small exponent take one multiplication or division, and the rest go to strtod().
 */
static inline __attribute__((always_inline)) double
scan_number(Scanner *scanner)
{
	static const uint64_t shifts[] = {1,      10,      100,      1000,     10000,
									  100000, 1000000, 10000000, 100000000};

	if (!scan_more(scanner))
		scanner_expected(scanner, "a number");

	bool negative = *scanner->at == '-';
	const uint8_t *at = scanner->at + negative;
	int digits, exponent = 0;
	uint64_t mantissa = leading_digits(scan_peek8(scanner, at), &digits);

	at += digits;
	if ((scan_peek(scanner, at) | 2) == '.') /* or ',' */
	{
		int count = 8;

		for (at++; count == 8 && digits < 20; at += count)
		{
			uint64_t part = leading_digits(scan_peek8(scanner, at), &count);

			digits = mantissa == 0 ? count + (digits > 0) : digits + count;
			mantissa = mantissa * shifts[count] + part;
			exponent -= count;
		}
	}
	if ((scan_peek(scanner, at) | 0x20) == 'e')
	{
		uint8_t sign = scan_peek(scanner, ++at);
		int count;

		at += sign == '-' || sign == '+';

		int power = (int) leading_digits(scan_peek8(scanner, at), &count);

		exponent += sign == '-' ? -power : power;
		digits = count > 0 ? digits : 0;
		at += count;
	}
	if (digits < 1 || digits > 18 || exponent < -MAX_EXACT_POWER || exponent > MAX_EXACT_POWER ||
		scan_peek(scanner, at) > ' ')
		return scan_number_slowly(scanner);
	scanner->at = at;

	double value = (double) (int64_t) mantissa * (1 - 2 * negative);

	return exponent <= 0 ? value / power_of_ten(-exponent) : value * power_of_ten(exponent);
}

static inline void
scan_point(Scanner *scanner, double point[3])
{
	for (int axis = 0; axis < 3; axis++)
		point[axis] = scan_number(scanner);
}
