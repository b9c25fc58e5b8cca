/* embed(mesh) with v1, beside release 0.1.0. */
#include "harness.h"

#define MESHES 100
#define ROUNDS 5

int
main(void)
{
	double best[SERVERS] = {INFINITY, INFINITY};

	share_meshes(MESHES);
	for (int round = 0; round < ROUNDS; round++)
		for (Server server = 0; server < SERVERS; server++)
		{
			bench_use(server);
			best[server] =
				fmin(best[server], bench_sql_ms("SELECT count(embed(mesh)) FROM meshes"));
		}
	bench_row("embed(mesh), v1", best[OURS] / MESHES, "0.1.0", best[RELEASE] / MESHES, 1.5);
	return 0;
}
