/*
 * mesh_align and distances to a mesh, beside Open3D's, and how their times grow. The parts are
 * generated, unless mesh files are given as arguments.
 */
#include "generate/generate.h"
#include "harness.h"
#include "match/align.h"
#include "peers/open3d.h"
#include "support/meshes.h"
#include "support/pieces.h"
#include "support/tubes.h"

#define GENERATED_PARTS 24

/* Open3D's grid, as a share of the part's diameter. It keeps a few thousand points. */
#define VOXEL 0.02

static PeerMesh
peer_mesh(const Mesh *mesh)
{
	return (PeerMesh){mesh->vertices, mesh->vertex_count, mesh->triangles, mesh->triangle_count};
}

static PeerMesh
peer_cloud(const Cloud *cloud)
{
	return (PeerMesh){cloud->points, cloud->count};
}

static void
store(const char *type, const char *table, Bytes value)
{
	(void) bench_sql(formatted("DROP TABLE IF EXISTS %s", table));
	(void) bench_sql_with(formatted("CREATE TABLE %s AS SELECT $1::%s AS value", table, type),
						  value);
}

/* Whether the matrix lays the piece on the part to within 1% of the diameter. */
static bool
lays_on(double m[3][4], const Mesh *piece, const Mesh *part)
{
	Motion motion = {
		{{{m[0][0], m[0][1], m[0][2]}, {m[1][0], m[1][1], m[1][2]}, {m[2][0], m[2][1], m[2][2]}}},
		{m[0][3], m[1][3], m[2][3]},
		1};

	return surface_error(piece, &motion, part) < 0.01 * mesh_diagonal(part);
}

static void
race_pieces(const Mesh *parts, int count, const char *what, double share, bool scanned)
{
	double times[2] = {0}, matrix[3][4];
	int laid[2] = {0};
	Rng rng = {1};

	for (const Mesh *part = parts; part < parts + count; part++)
	{
		double diameter = mesh_diagonal(part);
		Motion motion = random_motion(diameter / 4, &rng);
		Mesh piece = cut_piece(part, share, &rng), target = *part;

		/* Open3D takes the vertices without their origin. */
		memset(target.origin, 0, sizeof(target.origin));
		piece = moved_mesh(&piece, &motion);
		memset(piece.origin, 0, sizeof(piece.origin));

		Cloud scan = noisy_cloud(&piece, 5000, 0.002 * diameter, 0.1, &rng);

		store(scanned ? "point_cloud" : "mesh", "query",
			  scanned ? cloud_encode(&scan) : mesh_encode(&piece));
		store("mesh", "target", mesh_encode(&target));

		double start = now_ms();
		Bytes array = bench_sql("SELECT transform FROM mesh_align((TABLE query), (TABLE target))");

		times[0] += now_ms() - start;

		/* The array's last 16 elements, each after its length. */
		for (size_t i = 0; i < 12; i++)
		{
			uint64_t bits;

			memcpy(&bits, array.data + array.size - 12 * (16 - i) + 4, sizeof(bits));
			bits = __builtin_bswap64(bits);
			memcpy(&matrix[i / 4][i % 4], &bits, sizeof(bits));
		}
		laid[0] += lays_on(matrix, &piece, &target);
		start = now_ms();
		open3d_align(scanned ? peer_cloud(&scan) : peer_mesh(&piece), peer_mesh(&target),
					 VOXEL * diameter, matrix);
		times[1] += now_ms() - start;
		laid[1] += lays_on(matrix, &piece, &target);
	}
	bench_row(formatted("mesh_align, %s, %d of %d laid", what, laid[0], count), times[0] / count,
			  formatted("Open3D, %d laid", laid[1]), times[1] / count, 5);
}

typedef struct Distances
{
	PeerMesh points, mesh;
	float *out;
} Distances;

static void
measure_with_open3d(void *arg)
{
	const Distances *job = arg;

	open3d_distances(job->points, job->mesh, job->out);
}

static void
race_distances(const Mesh *mesh, uint32_t points)
{
	Cloud cloud = noisy_cloud(mesh, points, 0.001 * mesh_diagonal(mesh), 0, &(Rng){2});
	Distances job = {peer_cloud(&cloud), peer_mesh(mesh), mem_alloc(points, sizeof(float))};

	store("point_cloud", "query", cloud_encode(&cloud));
	store("mesh", "target", mesh_encode(mesh));
	bench_race((Race){formatted("distances, %u points, %u triangles", points, mesh->triangle_count),
					  "SELECT cardinality(cloud_distances((TABLE query), (TABLE target)))",
					  "Open3D", measure_with_open3d, &job, 1, 2, .target = 2});
}

/* A ratio of 1 or more means that ten times the input takes no more than ten times as long. */
static void
time_growth(void)
{
	static const char *const stages[] = {"mesh_align, half of 2M triangles",
										 "mesh_align, 10M points",
										 "mesh_diff, 2M triangles, remeshed"};
	double times[2][COUNT_OF(stages)];

	for (int large = 0; large < 2; large++)
	{
		int rings = large ? 4000 : 1265, sides = large ? 250 : 79;
		Rng rng = {3};
		Motion motion = random_motion(1, &rng);
		Mesh knot = knotted_tube(rings, sides), other = knotted_tube(rings + 7, sides - 3);
		Mesh piece = cut_piece(&knot, 0.5, &rng);
		Cloud scan = noisy_cloud(&piece, large ? 10000000 : 1000000, 0.01, 0.1, &rng);
		const char *align = "SELECT overlap FROM mesh_align((TABLE query), (TABLE target))";

		other = moved_mesh(&other, &motion);
		store("mesh", "target", mesh_encode(&knot));
		store("mesh", "query", mesh_encode(&piece));
		times[large][0] = bench_sql_ms(align);
		store("point_cloud", "query", cloud_encode(&scan));
		times[large][1] = bench_sql_ms(align);
		store("mesh", "query", mesh_encode(&other));
		times[large][2] =
			bench_sql_ms("SELECT relation FROM mesh_diff((TABLE query), (TABLE target))");
	}
	for (size_t i = 0; i < COUNT_OF(stages); i++)
		bench_row(stages[i], times[1][i], "10 x a tenth of it", 10 * times[0][i], 0);
}

int
main(int argc, char **argv)
{
	static const char *const families[] = {"gear", "bracket", "housing", "flange",
										   "pipe", "wrench",  "chair",   "propeller"};
	int count = argc > 1 ? argc - 1 : GENERATED_PARTS;
	Mesh *parts = mem_alloc((size_t) count, sizeof(Mesh));
	Mesh knot = knotted_tube(4000, 250);

	for (int i = 0; i < count; i++)
		parts[i] = argc > 1
					   ? mesh_read(file_contents(argv[1 + i]), argv[1 + i])
					   : generate_mesh((uint64_t) i, families[(size_t) i % COUNT_OF(families)]);
	race_pieces(parts, count, "halves", 0.5, false);
	race_pieces(parts, count, "30% pieces", 0.3, false);
	race_pieces(parts, count, "noisy scans", 0.5, true);
	race_distances(&parts[0], 100000);
	if (argc == 1)
	{
		race_distances(&knot, 1000000);
		time_growth();
	}
	(void) bench_sql("DROP TABLE query, target");
	return 0;
}
