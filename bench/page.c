/*
 * The page of pgshape serve, by the requests that it makes: the grid's first screen in a large
 * catalog beside a small one, and a search by a file beside the SQL call that it stands for.
 */
#include "harness.h"

#include "support/meshes.h"

#include <curl/curl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL 1000
#define LARGE 100000
#define CARDS_ON_SCREEN 30
#define ROUNDS 9
#define QUERIES 10

typedef struct Page
{
	pid_t process;
	char address[128];
	CURL *browser;
} Page;

static size_t
discard(char *data, size_t size, size_t count, void *arg)
{
	return size * count;
}

static Page
start_page(char *table)
{
	Page page = {.browser = curl_easy_init()};
	posix_spawn_file_actions_t actions;
	int output[2];

	if (pipe(output) != 0 || posix_spawn_file_actions_init(&actions) != 0 ||
		posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO) != 0 ||
		posix_spawnp(&page.process, "pgshape", &actions, NULL,
					 (char *[]){"pgshape", "serve", "-q", "-t", table, NULL}, environ) != 0 ||
		close(output[1]) != 0 || read(output[0], page.address, sizeof(page.address) - 1) <= 0)
		fail(BAD_ARGUMENT, "could not start pgshape serve");
	page.address[strcspn(page.address, "\n")] = '\0';
	(void) curl_easy_setopt(page.browser, CURLOPT_NOPROXY, "*");
	(void) curl_easy_setopt(page.browser, CURLOPT_FAILONERROR, 1L);
	(void) curl_easy_setopt(page.browser, CURLOPT_WRITEFUNCTION, discard);
	return page;
}

static void
stop_page(const Page *page)
{
	curl_easy_cleanup(page->browser);
	(void) kill(page->process, SIGTERM);
	(void) waitpid(page->process, NULL, 0);
}

static double
request_ms(const Page *page, const char *request)
{
	double start = now_ms();

	(void) curl_easy_setopt(page->browser, CURLOPT_URL,
							formatted("%sapi/%s", page->address, request));
	if (curl_easy_perform(page->browser) != CURLE_OK)
		fail(BAD_ARGUMENT, "the request \"%s\" failed", request);
	return now_ms() - start;
}

static double
first_screen_ms(const Page *page)
{
	double total = request_ms(page, "catalog") + request_ms(page, "count?limit=1001") +
				   request_ms(page, "parts?offset=0");

	for (int id = 1; id <= CARDS_ON_SCREEN; id++)
		total += request_ms(page, formatted("thumbnail?id=%d", id));
	return total;
}

/* The large one starts with the same parts. The rest, which the grid cannot tell from real rows,
 * are copies of one part with no search data, to spare the time and the disk. */
static void
make_catalogs(void)
{
	bench_sql("SELECT catalog_create('small'), catalog_create('large')");
	bench_sql(formatted("INSERT INTO small (id, path, mesh) SELECT n, to_char(n, 'FM000000'), "
						"generate_mesh(n) FROM generate_series(1, %d) n",
						SMALL));
	bench_sql("ALTER TABLE large DISABLE TRIGGER USER");
	bench_sql("INSERT INTO large TABLE small");
	bench_sql(formatted("INSERT INTO large (id, path, mesh, shape_size) SELECT n, to_char(n, "
						"'FM000000'), mesh, shape_size "
						"FROM (SELECT * FROM small ORDER BY mesh_triangles(mesh) LIMIT 1) part, "
						"generate_series(%d, %d) n",
						SMALL + 1, LARGE));
	bench_sql("VACUUM ANALYZE small, large");
}

static void
race_search(const Page *page)
{
	double through_page = 0, direct = 0;

	for (int seed = SMALL + 1; seed <= SMALL + QUERIES; seed++)
	{
		Bytes file = bench_sql(formatted("SELECT mesh_write(generate_mesh(%d), 'stl')", seed));
		double best_page = INFINITY, best_direct = INFINITY;

		(void) curl_easy_setopt(page->browser, CURLOPT_POSTFIELDSIZE, (long) file.size);
		(void) curl_easy_setopt(page->browser, CURLOPT_POSTFIELDS, file.data);
		for (int round = 0; round < ROUNDS; round++)
		{
			double start = now_ms();

			bench_sql_with(
				"SELECT array_agg(id) FROM catalog_search('small', mesh_read($1::bytea), 12)",
				file);
			best_direct = fmin(best_direct, now_ms() - start);
			best_page = fmin(best_page, request_ms(page, "search?name=a.stl"));
		}
		through_page += best_page / QUERIES;
		direct += best_direct / QUERIES;
	}
	bench_row("search by a file through the page, 1,000 parts", through_page, "SQL call", direct,
			  0.67);
}

int
main(void)
{
	make_catalogs();

	Page small = start_page("small"), large = start_page("large");
	double small_ms = INFINITY, large_ms = INFINITY;

	for (int round = 0; round < ROUNDS; round++)
	{
		small_ms = fmin(small_ms, first_screen_ms(&small));
		large_ms = fmin(large_ms, first_screen_ms(&large));
	}
	bench_row("the grid's first screen, 100,000 parts", large_ms, "1,000 parts", small_ms, 0.5);
	race_search(&small);
	stop_page(&small);
	stop_page(&large);
	return 0;
}
