#include "formats/text/triples.h"

#include "base/simd.h"

#ifdef __AVX2__

#define FACET_WINDOW 640 /* bytes that facet_at() may read */

/* Bit i is set where byte i is between the bounds. */
SIMD_INLINE uint64_t
bytes_between(const uint8_t *at, char low, char high)
{
	__m256i shifted = _mm256_sub_epi8(_mm256_loadu_si256((const void *) at), _mm256_set1_epi8(low));
	__m256i capped = _mm256_min_epu8(shifted, _mm256_set1_epi8((char) (high - low)));

	return (uint32_t) _mm256_movemask_epi8(_mm256_cmpeq_epi8(shifted, capped));
}

/* The same for 64 bytes. */
SIMD_INLINE uint64_t
window_between(const uint8_t *at, char low, char high)
{
#if LANES == 16
	return _mm512_cmple_epu8_mask(_mm512_sub_epi8(_mm512_loadu_si512(at), _mm512_set1_epi8(low)),
								  _mm512_set1_epi8((char) (high - low)));
#else
	return bytes_between(at, low, high) | bytes_between(at + 32, low, high) << 32;
#endif
}

/* Of the marks, the first at or after each of the places. */
SIMD_INLINE uint64_t
next_marks(uint64_t marks, uint64_t places)
{
	return marks & ~(marks - places);
}

/* The positions of the three lowest bits, in a byte each. */
SIMD_INLINE uint32_t
three_positions(uint64_t bits)
{
	return (uint32_t) (_tzcnt_u64(bits) | _tzcnt_u64(_blsr_u64(bits)) << 8 |
					   _tzcnt_u64(_blsr_u64(_blsr_u64(bits))) << 16);
}

#define BYTE_OF(bytes, k) ((uint8_t) ((bytes) >> 8 * (k)))

/* Sums digits, which are already numbers, in groups of four. */
SIMD_INLINE __m256i
fours_of(__m256i digits)
{
	return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
							 _mm256_set1_epi32(1 << 16 | 100));
}

/*
 * The digits of words `low` and `high`, each moved to the right of its half with its point left
 * out. For each word, a byte tells where it starts, its number of digits, and how many precede the
 * point.
 */
SIMD_INLINE __m256i
aligned_digits(const uint8_t *at, uint32_t firsts, uint32_t counts, uint32_t wholes, int low,
			   int high)
{
	__m256i own = _mm256_set_m128i(_mm_set1_epi8((char) high), _mm_set1_epi8((char) low));
	__m256i text = _mm256_loadu2_m128i((const void *) (at + BYTE_OF(firsts, high)),
									   (const void *) (at + BYTE_OF(firsts, low)));
	__m256i place =
		_mm256_add_epi8(_mm256_shuffle_epi8(_mm256_set1_epi32((int) counts), own),
						_mm256_broadcastsi128_si256(_mm_setr_epi8(
							-15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 0)));
	__m256i whole = _mm256_shuffle_epi8(_mm256_set1_epi32((int) wholes), own);

	/* Places count from 1 until here, and a negative one gives 0. */
	place = _mm256_add_epi8(place, ~_mm256_cmpgt_epi8(place, whole));
	return _mm256_shuffle_epi8(_mm256_sub_epi8(text, _mm256_set1_epi8('0')), place);
}

/* The digits of three words as whole numbers, rounded once. */
SIMD_INLINE __m256d
mantissas(const uint8_t *at, uint32_t firsts, uint32_t counts, uint32_t wholes)
{
	__m256i eights = _mm256_madd_epi16(
		_mm256_packus_epi32(fours_of(aligned_digits(at, firsts, counts, wholes, 0, 2)),
							fours_of(aligned_digits(at, firsts, counts, wholes, 1, 1))),
		_mm256_set1_epi32(1 << 16 | 10000));
	__m256i halves = _mm256_permutevar8x32_epi32(eights, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));

	return _mm256_cvtepi32_pd(_mm256_castsi256_si128(halves)) * 1e8 +
		   _mm256_cvtepi32_pd(_mm256_extracti128_si256(halves, 1));
}

/* "e", a sign and up to three digits; or else a value that no caller accepts. */
SIMD_INLINE int
exponent_value(const uint8_t *at, int length)
{
	uint64_t bytes;
	int count;

	memcpy(&bytes, at + 2, sizeof(bytes));

	int power = (int) leading_digits(bytes, &count);

	if ((at[0] | 0x20) != 'e' || (at[1] != '-' && at[1] != '+') || count == 0 ||
		count != length - 2)
		return 1000;
	return at[1] == '-' ? -power : power;
}

/* Scales the values by their exponents, less their digits after the point. */
SIMD_INLINE bool
apply_exponents(const uint8_t *at, uint32_t stops, uint32_t ends, uint32_t fractions,
				__m256d *values)
{
	__m256d up = {1, 1, 1, 1}, down = up;

#pragma GCC unroll 3
	for (int k = 0; k < 3; k++)
	{
		int length = BYTE_OF(ends - stops, k), exponent = -BYTE_OF(fractions, k);

		if (length > 0)
			exponent += exponent_value(at + BYTE_OF(stops, k), length);
		if (exponent < -MAX_EXACT_POWER || exponent > MAX_EXACT_POWER)
			return false;
		up[k] = power_of_ten(MAX(exponent, 0));
		down[k] = power_of_ten(MAX(-exponent, 0));
	}
	*values = *values * up / down;
	return true;
}

/* Each mask has one bit for each of the three words. */
SIMD_INLINE int
point_at(const uint8_t *at, double point[3])
{
	uint64_t blanks = window_between(at, 0, ' '), others = ~window_between(at, '0', '9');
	uint64_t ends = blanks & ~blanks << 1, last = _tzcnt_u64(_blsr_u64(_blsr_u64(ends)));

	if (last == 64 || _tzcnt_u64(window_between(at, 0, ' ' - 1)) < last)
		return 0;

	uint64_t starts = _bzhi_u64(~blanks & (blanks << 1 | 1), last);
	uint64_t minus = window_between(at, '-', '-'), signs = starts & minus;
	uint64_t first = starts + signs, whole_end = next_marks(others, first);
	uint64_t points = whole_end & window_between(at, ',', '.') & ~minus;
	uint64_t fraction = whole_end + points, stop = next_marks(others, fraction);
	uint32_t firsts = three_positions(first), stops = three_positions(stop);
	uint32_t wholes = three_positions(whole_end) - firsts;
	uint32_t fractions = stops - three_positions(fraction), counts = wholes + fractions;

	/* Each has a digit, and at most 16 bytes before its exponent. */
	if (((counts - 0x010101) | (stops - firsts - 0x010101)) & 0xf0f0f0)
		return 0;

	__m256d values = mantissas(at, firsts, counts, wholes);

	if (_bzhi_u64(ends, last + 1) == stop)
		values /=
			(__m256d){power_of_ten(BYTE_OF(fractions, 0)), power_of_ten(BYTE_OF(fractions, 1)),
					  power_of_ten(BYTE_OF(fractions, 2)), 1};
	else if (!apply_exponents(at, stops, three_positions(ends), fractions, &values))
		return 0;

	__m256i negative = _mm256_srlv_epi64(_mm256_set1_epi64x((int64_t) (signs << 1)),
										 _mm256_cvtepu8_epi64(_mm_cvtsi32_si128((int) firsts)));

	values = _mm256_or_pd(values, (__m256d) _mm256_slli_epi64(negative, 63));
	_mm_storeu_pd(point, _mm256_castpd256_pd128(values));
	point[2] = values[2];
	return (int) last;
}

SIMD_INLINE __m128i
two_words(const uint8_t *first, const uint8_t *second)
{
	return _mm_unpacklo_epi64(_mm_loadl_epi64((const void *) first),
							  _mm_loadl_epi64((const void *) second));
}

SIMD_INLINE int
triangle_at(const uint8_t *at, uint32_t corners[3])
{
	uint64_t others = ~bytes_between(at, '0', '9') & ~(uint64_t) 3;
	uint64_t a = _tzcnt_u64(others), b = _tzcnt_u64(_blsr_u64(others));
	uint64_t c = _tzcnt_u64(_blsr_u64(_blsr_u64(others)));

	/* Each word has from one to eight digits. */
	if (memcmp(at, "3 ", 2) != 0 || ((a - 3) | (b - a - 2) | (c - b - 2)) > 7 || at[a] != ' ' ||
		at[b] != ' ' || at[c] > ' ')
		return 0;

	__m256i digits = _mm256_set_m128i(_mm_loadl_epi64((const void *) (at + b + 1)),
									  two_words(at + 2, at + a + 1));
	__m256i spare = _mm256_cvtepu8_epi64(
		_mm_cvtsi32_si128((int) (8 * ((10 - a) | (9 - b + a) << 8 | (9 - c + b) << 16))));

	digits = fours_of(_mm256_sllv_epi64(_mm256_sub_epi8(digits, _mm256_set1_epi8('0')), spare));

	__m128i values = _mm_madd_epi16(
		_mm_packus_epi32(_mm256_castsi256_si128(digits), _mm256_extracti128_si256(digits, 1)),
		_mm_set1_epi32(1 << 16 | 10000));

	_mm_storel_epi64((void *) corners, values);
	corners[2] = (uint32_t) _mm_extract_epi32(values, 2);
	return (int) c;
}

int
Kernel(parse_point)(const uint8_t *at, double point[3])
{
	return point_at(at, point);
}

int
Kernel(parse_triangle)(const uint8_t *at, uint32_t corners[3])
{
	return triangle_at(at, corners);
}

/* The start of the next line, if this one holds nothing after `at`; or else NULL. */
SIMD_INLINE const uint8_t *
past_line_end(const uint8_t *at)
{
	if (__builtin_expect(*at == '\n', true))
		return at + 1;
	if (*at == ' ')
		at++;
	if (*at == '\r')
		at++;
	return *at == '\n' ? at + 1 : NULL;
}

size_t
Kernel(parse_point_rows)(const uint8_t **at, const uint8_t *end, size_t most, double *points)
{
	const uint8_t *row = *at, *next;
	size_t count = 0;

	for (; count < most && end - row >= TRIPLE_WINDOW; count++, row = next)
	{
		int size = point_at(row, points + 3 * count);

		if (size == 0 || !(next = past_line_end(row + size)))
			break;
	}
	*at = row;
	return count;
}

size_t
Kernel(parse_triangle_rows)(const uint8_t **at, const uint8_t *end, size_t most, uint32_t *corners)
{
	const uint8_t *row = *at, *next;
	size_t count = 0;

	for (; count < most && end - row >= TRIPLE_WINDOW; count++, row = next)
	{
		int size = triangle_at(row, corners + 3 * count);

		if (size == 0 || !(next = past_line_end(row + size)))
			break;
	}
	*at = row;
	return count;
}

/*
 * Takes up to 32 blanks and line ends, and then the word. Their number is first taken to be *gap,
 * as in the last facet, so that the processor can go on without waiting for the count.
 */
SIMD_INLINE bool
take_word(const uint8_t **at, uint64_t *gap, const char *word)
{
	uint64_t others = ~(bytes_between(*at, ' ', ' ') | bytes_between(*at, '\t', '\r'));

	while (__builtin_expect(_blsi_u64(others) >> *gap != 1, false))
		*gap += _tzcnt_u64(others) > *gap ? 1 : -1;
	*at += *gap + strlen(word);
	return memcmp(*at - strlen(word), word, strlen(word)) == 0;
}

/* Returns the facet's end, or NULL. */
SIMD_INLINE const uint8_t *
facet_at(const uint8_t *at, uint64_t gaps[7], double *corners)
{
	if (!take_word(&at, gaps, "facet normal "))
		return NULL;
	at += _tzcnt_u64(window_between(at, '\n', '\r'));
	if (*at > '\r' || !take_word(&at, gaps + 1, "outer loop"))
		return NULL;
	for (size_t corner = 0; corner < 3; corner++)
	{
		int size =
			take_word(&at, gaps + 2 + corner, "vertex ") ? point_at(at, corners + 3 * corner) : 0;

		if (size == 0)
			return NULL;
		at += size;
	}
	return take_word(&at, gaps + 5, "endloop") && take_word(&at, gaps + 6, "endfacet") ? at : NULL;
}

size_t
Kernel(parse_facets)(const uint8_t **at, const uint8_t *end, size_t most, double *points)
{
	uint64_t gaps[7] = {0};
	size_t count = 0;

	for (const uint8_t *next; count < most && end - *at >= FACET_WINDOW; count++, *at = next)
		if (!(next = facet_at(*at, gaps, points + 9 * count)))
			break;
	return count;
}

#else

int
Kernel(parse_point)(const uint8_t *at, double point[3])
{
	return 0;
}

int
Kernel(parse_triangle)(const uint8_t *at, uint32_t corners[3])
{
	return 0;
}

size_t
Kernel(parse_point_rows)(const uint8_t **at, const uint8_t *end, size_t most, double *points)
{
	return 0;
}

size_t
Kernel(parse_triangle_rows)(const uint8_t **at, const uint8_t *end, size_t most, uint32_t *corners)
{
	return 0;
}

size_t
Kernel(parse_facets)(const uint8_t **at, const uint8_t *end, size_t most, double *points)
{
	return 0;
}

#endif
