/* The hot kernels beside the machine's limit for the same work. The ratio is the share reached. */
#include "harness.h"

#include "base/random.h"
#include "linalg/panel.h"
#include "linalg/vector.h"
#include "peers/peak.h"
#include "support/meshes.h"

#define ROUNDS 25

/* The shape of the posteriors of a Fisher vector: (x, x^2) of a descriptor, by 128 words. */
#define INPUTS 256
#define OUTPUTS 128
#define BATCHES 20

#define MEMORY_BYTES ((size_t) 256 << 20) /* more than the caches hold */
#define DOT_LENGTH 4096
#define SCAN_DIMENSIONS 256
#define SCAN_ROWS 100000

/* Lowers `least` to the time that the statement takes. */
#define KEEP_FASTEST(least, statement)                                                             \
	do                                                                                             \
	{                                                                                              \
		double start = now_ms();                                                                   \
                                                                                                   \
		statement;                                                                                 \
		(least) = fmin(least, now_ms() - start);                                                   \
	} while (0)

static float *
uniform_floats(size_t count)
{
	float *values = mem_alloc(count, sizeof(float));
	Rng rng = {1};

	for (size_t i = 0; i < count; i++)
		values[i] = (float) rng_below(&rng, 1000) / 1000;
	return values;
}

static void
race_panel(const char *stage, Precision precision)
{
	Matrix weights = {OUTPUTS, INPUTS, uniform_floats((size_t) OUTPUTS * INPUTS)};
	Panel panel = panel_with_precision(&weights, NULL, precision);
	size_t rows = panel_batch(&panel);
	float *x = uniform_floats(rows * INPUTS), *out = mem_alloc(rows * OUTPUTS, sizeof(float));
	double ours = INFINITY, peak = INFINITY;

	for (int round = 0; round < 10 * ROUNDS; round++)
	{
		KEEP_FASTEST(ours,
					 for (int i = 0; i < BATCHES; i++) Kernel(panel_apply)(&panel, x, rows, out));
		KEEP_FASTEST(peak, Kernel(bare_multiply_adds)(BATCHES * rows * INPUTS * OUTPUTS,
													  precision != PANEL_FLOAT));
	}
	bench_row(stage, ours, "multiply-add", peak, 0);
}

static void
dot_all(const uint16_t *halves, const float *query)
{
	for (size_t at = 0; at < MEMORY_BYTES / sizeof(uint16_t); at += DOT_LENGTH)
		(void) Kernel(dot_half)(halves + at, query, DOT_LENGTH);
}

static void
race_dot(void)
{
	uint16_t *halves = memset(mem_alloc(MEMORY_BYTES, 1), 0x3c, MEMORY_BYTES);
	const float *query = uniform_floats(DOT_LENGTH);
	double ours = INFINITY, peak = INFINITY;

	for (int round = 0; round < ROUNDS; round++)
	{
		KEEP_FASTEST(ours, dot_all(halves, query));
		KEEP_FASTEST(peak, Kernel(bare_read)(halves, MEMORY_BYTES));
	}
	bench_row("limit: half-precision dot products, 256 MB", ours, "memory read", peak, 0);
}

/* The limit is what PostgreSQL takes to sort the same rows by a number that they hold. */
static void
race_scan(void)
{
	double ours = INFINITY, bare = INFINITY;

	bench_sql(formatted("CREATE UNLOGGED TABLE vectors AS SELECT id, 1::float8 distance, (SELECT "
						"('mesh:0000000000000001:byte[' || string_agg((d %% 99)::text, ',') || "
						"']')::shapevec FROM generate_series(1, %d) d) vec "
						"FROM generate_series(1, %d) id",
						SCAN_DIMENSIONS, SCAN_ROWS));
	bench_sql("VACUUM ANALYZE vectors");
	for (int round = 0; round < ROUNDS; round++)
	{
		KEEP_FASTEST(ours,
					 bench_sql("SELECT id FROM vectors "
							   "ORDER BY vec <=> (SELECT vec FROM vectors LIMIT 1) LIMIT 10"));
		KEEP_FASTEST(bare, bench_sql("SELECT id FROM vectors ORDER BY distance LIMIT 10"));
	}
	bench_row("limit: SQL scan of 100,000 vectors of 256", ours, "a bare scan", bare, 0);
}

int
main(void)
{
	race_panel("limit: panel_apply, floats", PANEL_FLOAT);
	race_panel("limit: panel_apply, 16-bit integers", PANEL_NARROW);
	race_dot();
	race_scan();
	return 0;
}
