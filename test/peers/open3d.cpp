#include <open3d/geometry/PointCloud.h>
#include <open3d/geometry/TriangleMesh.h>
#include <open3d/pipelines/registration/Feature.h>
#include <open3d/pipelines/registration/Registration.h>
#include <open3d/t/geometry/RaycastingScene.h>
#include <open3d/utility/Logging.h>
#include <open3d/utility/Random.h>

extern "C"
{
#include "peers/open3d.h"
}

using namespace open3d;
using namespace open3d::pipelines::registration;
using Search = geometry::KDTreeSearchParamHybrid;

static const size_t SAMPLES = 20000;

static std::shared_ptr<geometry::PointCloud>
thinned(PeerMesh from, double voxel)
{
	geometry::TriangleMesh mesh;

	for (const float *v = from.vertices; v < from.vertices + 3 * from.vertex_count; v += 3)
		mesh.vertices_.emplace_back(v[0], v[1], v[2]);
	for (const uint32_t *t = from.triangles; t < from.triangles + 3 * from.triangle_count; t += 3)
		mesh.triangles_.emplace_back((int) t[0], (int) t[1], (int) t[2]);

	auto cloud = from.triangle_count > 0
					 ? mesh.SamplePointsUniformly(SAMPLES, true)->VoxelDownSample(voxel)
					 : geometry::PointCloud(mesh.vertices_).VoxelDownSample(voxel);

	cloud->EstimateNormals(Search(2 * voxel, 30));
	return cloud;
}

void
open3d_align(PeerMesh query, PeerMesh target, double voxel, double matrix[3][4])
{
	utility::SetVerbosityLevel(utility::VerbosityLevel::Error);
	utility::random::Seed(1);

	auto from = thinned(query, voxel), to = thinned(target, voxel);
	CorrespondenceCheckerBasedOnEdgeLength lengths(0.9);
	CorrespondenceCheckerBasedOnDistance distances(1.5 * voxel);
	RegistrationResult rough = RegistrationRANSACBasedOnFeatureMatching(
		*from, *to, *ComputeFPFHFeature(*from, Search(5 * voxel, 100)),
		*ComputeFPFHFeature(*to, Search(5 * voxel, 100)), true, 1.5 * voxel,
		TransformationEstimationPointToPoint(), 3, {lengths, distances},
		RANSACConvergenceCriteria(100000, 0.999));
	RegistrationResult fine = RegistrationICP(*from, *to, voxel, rough.transformation_,
											  TransformationEstimationPointToPlane());

	for (int i = 0; i < 12; i++)
		matrix[i / 4][i % 4] = fine.transformation_(i / 4, i % 4);
}

void
open3d_distances(PeerMesh points, PeerMesh mesh, float *out)
{
	t::geometry::RaycastingScene scene(1);

	scene.AddTriangles(
		core::Tensor(mesh.vertices, {(int64_t) mesh.vertex_count, 3}, core::Float32),
		core::Tensor(mesh.triangles, {(int64_t) mesh.triangle_count, 3}, core::UInt32));

	core::Tensor found = scene.ComputeDistance(
		core::Tensor(points.vertices, {(int64_t) points.vertex_count, 3}, core::Float32), 1);

	memcpy(out, found.GetDataPtr(), points.vertex_count * sizeof(float));
}
