/* render_views() against Embree, whose time includes building its tree. */
#include "harness.h"

#include <stdio.h>

#include "generate/generate.h"
#include "peers/embree.h"
#include "support/tubes.h"

typedef struct Job
{
	Mesh mesh;
	int views;
	Image image;
} Job;

static void
trace(void *arg)
{
	Job *job = arg;
	Pose pose = pose_from_bounds(&job->mesh);
	ViewPlan plan = view_plan(job->views, "even", "upright", "y", 0);
	Viewpoint viewpoints[200];

	plan_viewpoints(&plan, viewpoints);
	embree_render(&job->mesh, &pose, viewpoints, job->views, &job->image);
}

static void
store(const Mesh *mesh)
{
	bench_sql("TRUNCATE meshes");
	bench_sql_with("INSERT INTO meshes VALUES ($1)", mesh_encode(mesh));
}

static void
race(const char *name, const Mesh *mesh, int views, int size, int rounds)
{
	Job job = {*mesh, views, scratch_image(size, size)};
	char stage[100], sql[200];

	(void) snprintf(stage, sizeof(stage), "render_views, %u %s, %d x %d px", mesh->triangle_count,
					name, views, size);
	(void) snprintf(sql, sizeof(sql), "SELECT count(depth) FROM meshes, render_views(mesh, %d, %d)",
					views, size);
	bench_race((Race){stage, sql, "Embree", trace, &job, views, rounds, 3});
}

int
main(void)
{
	static const char *const families[] = {"box", "airplane"};

	bench_sql("CREATE UNLOGGED TABLE meshes (mesh mesh)");
	for (size_t i = 0; i < COUNT_OF(families); i++)
	{
		Mesh mesh = generate_mesh(1, families[i]);

		store(&mesh);
		race("triangles", &mesh, 20, 64, 20);
		race("triangles", &mesh, 20, 256, 10);
		race("triangles", &mesh, 200, 256, 3);
		race("triangles", &mesh, 20, 2048, 3);
	}

	Mesh slivers = knotted_tube(12, 2000), medium = knotted_tube(1000, 50);
	Mesh large = knotted_tube(10000, 250);

	store(&slivers);
	race("slivers", &slivers, 20, 256, 2);
	store(&medium);
	race("triangles", &medium, 20, 256, 3);
	race("triangles", &medium, 200, 256, 2);
	store(&large);
	race("triangles", &large, 20, 256, 1);
	race("triangles", &large, 200, 256, 1);
	return 0;
}
