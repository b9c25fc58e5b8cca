/* What every file of the core needs: errors, interrupts and memory. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)
#define ROUND_UP(n, unit) (((n) + (unit) -1) / (unit) * (unit))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

typedef struct Bytes
{
	const uint8_t *data;
	size_t size;
} Bytes;

/* Row-major and dense. */
typedef struct Matrix
{
	size_t rows;
	int cols;
	float *data;
} Matrix;

static inline float *
matrix_row(const Matrix *matrix, size_t row)
{
	return matrix->data + row * (size_t) matrix->cols;
}

/* Each kind of failure has its own SQLSTATE. */
typedef enum FailureKind
{
	BAD_ARGUMENT,  /* 22023: an option or argument is out of range */
	BAD_DATA,      /* 22000: a file, value or training set cannot be used */
	MISMATCH,      /* 42804: values that do not belong together */
	UNSUPPORTED,   /* 0A000: valid, but not something we handle */
	PAST_LIMIT,    /* 54000 */
	OUT_OF_MEMORY, /* 53200 */
	OUTSIDE_FAULT, /* 38000: the importer or a library failed */
	SERVER_FAULT,  /* 58000: the installation or the machine is at fault, whatever the input */
} FailureKind;

typedef struct Failure
{
	FailureKind kind;
	char message[512];
	char detail[512]; /* may be empty */
	char hint[256];   /* likewise */
} Failure;

/* These do not return. Memory needs no cleanup first; anything else needs ensure(). */
__attribute__((noreturn)) void fail(FailureKind kind, const char *format, ...) PRINTF_LIKE(2);
__attribute__((noreturn)) void fail_hint(FailureKind kind, const char *hint, const char *format,
										 ...) PRINTF_LIKE(3);

/* The message names the fault, the detail gives the facts, and the hint the mend. */
__attribute__((noreturn)) void fail_detail(FailureKind kind, const char *detail, const char *hint,
										   const char *format, ...) PRINTF_LIKE(4);

/* A formatted string from mem_alloc(), such as a detail or a hint with numbers in it. */
char *text_printf(const char *format, ...) PRINTF_LIKE(1);

/* Tells the user of something that was decided or left out for them, and goes on. */
void notice(const char *format, ...) PRINTF_LIKE(1);

/* Tells how the work went to those who ask: in PostgreSQL, client_min_messages = debug1. */
void debug_note(const char *format, ...) PRINTF_LIKE(1);

/* Runs work(arg). If it calls fail(), fills *failure and returns false. A cancel passes through. */
bool attempt(void (*work)(void *), void *arg, Failure *failure);

/* Runs work(arg), then cleanup(arg), however work ends. */
void ensure(void (*work)(void *), void (*cleanup)(void *), void *arg);

/* Does not return if the user has cancelled. Cheap: call it every few milliseconds of work. */
void check_interrupts(void);

/* Tells other sessions where long work stands, and checks for interrupts. total may be 0. */
void report_progress(const char *phase, uint64_t done, uint64_t total);

/*
 * Memory for results, aligned to 64 bytes. The host reclaims it (in PostgreSQL, with the current
 * memory context), so mem_free() is needed only to keep a long loop from growing.
 */
void *mem_alloc(size_t count, size_t size);
void *mem_zero(size_t count, size_t size);
void *mem_copy(const void *data, size_t count, size_t size);
void mem_free(const void *block);

/* Returns the array with room for at least `needed` items, doubling *capacity as required. */
void *mem_grow(void *array, size_t *capacity, size_t needed, size_t size);

/*
 * Memory for temporaries, aligned to 64 bytes and released in stack order:
 *
 *		ScratchMark mark = scratch_mark();
 *		float *row = scratch_alloc(width, sizeof(float));
 *		...
 *		scratch_release(mark);
 *
 * The first few megabytes are kept between calls, which spares hot paths their page faults.
 * A function that returns scratch memory says so, and leaves the release to its caller.
 */
typedef size_t ScratchMark;

ScratchMark scratch_mark(void);
void *scratch_alloc(size_t count, size_t size);
void *scratch_zero(size_t count, size_t size);
void scratch_release(ScratchMark mark);
