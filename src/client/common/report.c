#include "client/common/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define BAR_WIDTH 30
#define SECONDS_BETWEEN_DRAWS 0.1

/* The lock of stderr guards it. */
static struct
{
	bool shown;
	size_t done, total;
	double started, drawn;
} bar;

double
seconds_now(void)
{
	struct timespec now;

	(void) clock_gettime(CLOCK_MONOTONIC, &now);
	return (double) now.tv_sec + 1e-9 * (double) now.tv_nsec;
}

static void
erase_bar(void)
{
	if (bar.shown)
		(void) fputs("\r\033[K", stderr);
}

static void
draw_bar(void)
{
	char cells[BAR_WIDTH + 1] = {0};

	if (!bar.shown)
		return;
	bar.drawn = seconds_now();
	for (size_t i = 0; i < BAR_WIDTH; i++)
		cells[i] = (i + 1) * bar.total <= bar.done * BAR_WIDTH ? '#' : '-';
	(void) fprintf(stderr, "\r[%s] %zu/%zu", cells, bar.done, bar.total);
	if (bar.done > 0 && bar.done <= bar.total)
	{
		long left =
			lround((bar.drawn - bar.started) * (double) (bar.total - bar.done) / (double) bar.done);

		(void) fprintf(stderr, ", %ld:%02ld left\033[K", left / 60, left % 60);
	}
}

void
progress_start(size_t total, bool quiet)
{
	bar.shown = !quiet && total > 0 && isatty(STDERR_FILENO);
	bar.total = total;
	bar.started = seconds_now();
	draw_bar();
}

void
progress_advance(void)
{
	flockfile(stderr);
	if (++bar.done == bar.total || seconds_now() - bar.drawn > SECONDS_BETWEEN_DRAWS)
		draw_bar();
	funlockfile(stderr);
}

void
progress_end(void)
{
	erase_bar();
	bar.shown = false;
}

static __attribute__((format(printf, 1, 0))) void
print_line(const char *format, va_list args)
{
	erase_bar();
	(void) fputs("pgshape: ", stderr);
	(void) vfprintf(stderr, format, args);
	(void) fputc('\n', stderr);
}

void
warn(const char *format, ...)
{
	va_list args;

	flockfile(stderr);
	va_start(args, format);
	print_line(format, args);
	va_end(args);
	draw_bar();
	funlockfile(stderr);
}

/* Other threads may be at work, so no exit handler may run. */
void
die(const char *format, ...)
{
	va_list args;

	flockfile(stderr);
	va_start(args, format);
	print_line(format, args);
	va_end(args);
	_exit(EXIT_FAILURE);
}
