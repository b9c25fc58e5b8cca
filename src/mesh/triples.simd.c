#include "mesh/triples.h"

#include "base/simd.h"

#ifdef __AVX2__

/* Bit i is set where byte i is between the bounds. */
SIMD_INLINE uint64_t
bytes_between(const uint8_t *at, char low, char high)
{
	__m256i shifted = _mm256_sub_epi8(_mm256_loadu_si256((const void *) at), _mm256_set1_epi8(low));
	__m256i capped = _mm256_min_epu8(shifted, _mm256_set1_epi8((char) (high - low)));

	return (uint32_t) _mm256_movemask_epi8(_mm256_cmpeq_epi8(shifted, capped));
}

/* Up to 16 digits, less the byte at `point`: they are moved to the right, and summed in pairs. */
SIMD_INLINE uint64_t
digits_value(const uint8_t *word, int digits, int point)
{
	__m128i place =
		_mm_add_epi8(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
					 _mm_set1_epi8((char) (digits - 16)));
	__m128i sums = _mm_sub_epi8(_mm_loadu_si128((const void *) word), _mm_set1_epi8('0'));

	place = _mm_sub_epi8(place, _mm_cmpgt_epi8(place, _mm_set1_epi8((char) (point - 1))));
	sums = _mm_maddubs_epi16(_mm_shuffle_epi8(sums, place), _mm_set1_epi16(1 << 8 | 10));
	sums = _mm_madd_epi16(sums, _mm_set1_epi32(1 << 16 | 100));
	sums = _mm_madd_epi16(_mm_packus_epi32(sums, sums), _mm_set1_epi32(1 << 16 | 10000));

	uint64_t halves = (uint64_t) _mm_cvtsi128_si64(sums);

	return (halves & UINT32_MAX) * 100000000 + (halves >> 32);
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

/* Bit i of `others` is set where byte i of the word is no digit. */
SIMD_INLINE bool
parse_number(const uint8_t *word, int length, uint64_t others, double *value)
{
	bool negative = *word == '-';

	word += negative;
	length -= negative;
	others >>= negative;

	int point = (int) _tzcnt_u64(others);
	bool has_point = (word[point] | 2) == '.'; /* or ',' */
	int end = has_point ? (int) _tzcnt_u64(_blsr_u64(others)) : point;
	int digits = end - has_point, exponent = point - digits;

	if (end < length)
		exponent += exponent_value(word + end, length - end);
	if (digits < 1 || end > 16 || exponent < -MAX_EXACT_POWER || exponent > MAX_EXACT_POWER)
		return false;
	*value = decimal_value(negative, digits_value(word, digits, point), exponent);
	return true;
}

int
KERNEL(parse_point)(const uint8_t *at, double point[3])
{
	uint64_t controls = bytes_between(at, 0, ' ' - 1) | bytes_between(at + 32, 0, ' ' - 1) << 32;
	uint64_t blanks = bytes_between(at, 0, ' ') | bytes_between(at + 32, 0, ' ') << 32;
	uint64_t others = ~(bytes_between(at, '0', '9') | bytes_between(at + 32, '0', '9') << 32);
	uint64_t starts = ~blanks & (blanks << 1 | 1), ends = blanks & ~blanks << 1;
	int last = (int) _tzcnt_u64(_blsr_u64(_blsr_u64(ends)));

	if (last == 64 || (int) _tzcnt_u64(controls) < last)
		return 0;
#pragma GCC unroll 3
	for (int axis = 0; axis < 3; axis++, starts = _blsr_u64(starts), ends = _blsr_u64(ends))
	{
		int start = (int) _tzcnt_u64(starts);

		if (!parse_number(at + start, (int) _tzcnt_u64(ends) - start, others >> start,
						  point + axis))
			return 0;
	}
	return last;
}

int
KERNEL(parse_triangle)(const uint8_t *at, uint32_t corners[3])
{
	uint64_t others = ~bytes_between(at, '0', '9') & ~(uint64_t) 3;
	int before = 1;

	if (at[0] != '3')
		return 0;
#pragma GCC unroll 3
	for (int k = 0; k < 3; k++, others = _blsr_u64(others))
	{
		int end = (int) _tzcnt_u64(others), length = end - before - 1;
		uint64_t bytes;

		if (at[before] != ' ' || length < 1 || length > 8)
			return 0;
		memcpy(&bytes, at + before + 1, sizeof(bytes));
		corners[k] = (uint32_t) eight_digits((bytes ^ EACH_BYTE('0')) << (64 - 8 * length));
		before = end;
	}
	return at[before] <= ' ' ? before : 0;
}

#else

int
KERNEL(parse_point)(const uint8_t *at, double point[3])
{
	return 0;
}

int
KERNEL(parse_triangle)(const uint8_t *at, uint32_t corners[3])
{
	return 0;
}

#endif
