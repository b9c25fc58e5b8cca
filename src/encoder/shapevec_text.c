#include "encoder/shapevec_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "linalg/vector.h"

#define ENCODER_DIGITS 16

static const char *const subjects[] = {[SUBJECT_VIEW] = "view:", [SUBJECT_MESH] = "mesh:"};
static const char *const number_kinds[] = {
	[FLOAT_NUMBERS] = ":real", [HALF_NUMBERS] = ":half", [BYTE_NUMBERS] = ":byte"};

__attribute__((noreturn)) static void
reject(const char *expected, const char *at)
{
	fail_hint(BAD_DATA, "A shapevec is written like [1,2.5,-3].",
			  "invalid shapevec: expected %s at \"%.20s\"", expected, at);
}

static const char *
skip_space(const char *at)
{
	while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
		at++;
	return at;
}

/* Which of the words comes next. */
static int
parse_choice(const char **at, const char *const *words, int count, const char *expected)
{
	for (int i = 0; i < count; i++)
		if (strncmp(*at, words[i], strlen(words[i])) == 0)
		{
			*at += strlen(words[i]);
			return i;
		}
	reject(expected, *at);
}

static const char *
parse_prefix(const char *at, ShapeVec *vec)
{
	vec->subject = (Subject) parse_choice(&at, subjects, COUNT_OF(subjects), "\"[\"");
	if (strspn(at, "0123456789abcdef") != ENCODER_DIGITS)
		reject("an encoder's 16 hexadecimal digits", at);
	vec->encoder = strtoull(at, NULL, 16);
	at += ENCODER_DIGITS;
	vec->kind = (NumberKind) parse_choice(&at, number_kinds, COUNT_OF(number_kinds),
										  "\":real\", \":half\" or \":byte\"");
	return at;
}

static const char *
take_digits(const char *at, uint64_t *value)
{
	for (; *at >= '0' && *at <= '9'; at++)
		*value = 10 * *value + (*at - '0');
	return at;
}

/*
 * As strtof(), but faster on a short decimal: that is a quotient of exact doubles,
 * which rounds rightly to a float unless it falls just halfway between two.
 */
static float
parse_float(const char *text, const char **end)
{
	static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
									1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
	bool negative = *text == '-';
	uint64_t digits = 0, bits;
	const char *start = text + negative, *point = take_digits(start, &digits);
	const char *fraction = point + (*point == '.');

	*end = take_digits(fraction, &digits);
	if (point > start && *end - start < (int) COUNT_OF(powers) && (**end == ',' || **end == ']'))
	{
		double value = (double) digits / powers[*end - fraction];

		memcpy(&bits, &value, sizeof(bits));
		if ((bits & 0x1fffffff) != 0x10000000)
			return (float) (value * (1 - 2 * negative));
	}
	return strtof(text, (char **) end);
}

static const char *
parse_number(const char *at, NumberKind kind, float *out)
{
	const char *end;

	*out = parse_float(at, &end);
	if (end == at)
		reject("a number", at);
	if (!isfinite(*out))
		reject("a finite number", at);
	if (kind == HALF_NUMBERS && fabsf(*out) > HALF_MAX)
		reject("a number within the range of half precision", at);
	if (kind == BYTE_NUMBERS &&
		!(*out >= INT8_MIN && *out <= INT8_MAX && *out == (float) (int) *out))
		reject("a whole number from -128 to 127", at);
	return end;
}

static size_t
count_commas(const char *text)
{
	size_t count = 0;

	for (size_t i = 0, length = strlen(text); i < length; i++)
		count += text[i] == ',';
	return count;
}

ShapeVec
shapevec_parse(const char *text)
{
	ShapeVec vec = {0};
	const char *at = skip_space(text);
	size_t dim = count_commas(at) + 1;

	if (*at != '[')
		at = parse_prefix(at, &vec);
	shapevec_check_dim(dim, vec.kind);
	vec.dim = (int) dim;
	if (*at++ != '[')
		reject("\"[\"", at - 1);

	float *numbers = scratch_alloc(dim, sizeof(float));

	for (size_t i = 0; i < dim; i++, at++)
	{
		at = skip_space(parse_number(skip_space(at), vec.kind, &numbers[i]));
		if (*at != (i + 1 < dim ? ',' : ']'))
			reject("a comma or the closing \"]\"", at);
	}
	if (*skip_space(at) != '\0')
		reject("nothing more", at);
	if (vec.kind == BYTE_NUMBERS)
		shapevec_set_bytes(&vec, numbers, 1);
	else
		shapevec_set_floats(&vec, numbers);
	return vec;
}

/* A float of four digits, or else of five, that rounds to this half. */
static float
shorten(uint16_t half)
{
	float value = half_to_float(half);
	double scale = 1;

	if (value == 0 || fabsf(value) >= 1000)
		return value;
	while (fabsf(value) * scale < 1000)
		scale *= 10;

	float brief = (float) (rint(value * scale) / scale);

	return float_to_half(brief) == half ? brief : (float) (rint(value * scale * 10) / (scale * 10));
}

static float
printed_number(const ShapeVec *vec, int i)
{
	if (vec->kind == BYTE_NUMBERS)
		return ((const Direction *) vec->values)->numbers[i];
	if (vec->kind == HALF_NUMBERS)
		return shorten(((const uint16_t *) vec->values)[i]);
	return ((const float *) vec->values)[i];
}

size_t
shapevec_text_size(const ShapeVec *vec)
{
	return sizeof("mesh::half[") + ENCODER_DIGITS + (size_t) vec->dim * (FLOAT_TEXT_MAX + 1);
}

void
shapevec_print(const ShapeVec *vec, FloatPrinter *print_float, char *out)
{
	if (vec->encoder != 0 || vec->subject != SUBJECT_VIEW || vec->kind != FLOAT_NUMBERS)
		out += snprintf(out, shapevec_text_size(vec), "%s%016" PRIx64 "%s", subjects[vec->subject],
						vec->encoder, number_kinds[vec->kind]);
	for (int i = 0; i < vec->dim; i++)
	{
		*out++ = i == 0 ? '[' : ',';
		out += print_float(printed_number(vec, i), out);
	}
	memcpy(out, "]", sizeof("]"));
}
