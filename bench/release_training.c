/* Training on 1,000 classes with default settings and one process, beside release 0.1.0. */
#include "harness.h"

int
main(void)
{
	double times[SERVERS];

	share_meshes(1000);
	for (Server server = 0; server < SERVERS; server++)
	{
		bench_use(server);
		bench_sql("SET maintenance_work_mem = '64MB'");
		times[server] = bench_sql_ms("SELECT train_classifier(mesh, id::text) IS NULL FROM meshes");
	}
	bench_row("train_classifier(mesh, label), 1,000 classes", times[OURS], "0.1.0", times[RELEASE],
			  3);
	return 0;
}
