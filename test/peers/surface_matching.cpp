#include "peers/surface_matching.h"

#include <algorithm>
#include <opencv2/surface_matching.hpp>

using namespace cv::ppf_match_3d;

/* As a share of the mesh. At the default of 0.05, it takes minutes to train on one can or box. */
static const double SAMPLING_STEP = 0.1;

struct SurfaceModel
{
	cv::Mat points;
	PPF3DDetector detector{SAMPLING_STEP, SAMPLING_STEP};
};

static cv::Mat
matrix_of(const float *rows, size_t count)
{
	return cv::Mat(static_cast<int>(count), 6, CV_32F, const_cast<float *>(rows)).clone();
}

SurfaceModel *
surface_model_train(const float *rows, size_t count)
{
	auto *model = new SurfaceModel;

	cv::setNumThreads(1);
	model->points = matrix_of(rows, count);
	model->detector.trainModel(model->points);
	return model;
}

void
surface_model_free(SurfaceModel *model)
{
	delete model;
}

int
surface_model_match(SurfaceModel *model, const float *rows, size_t count, int wanted,
					double (*poses)[16])
{
	cv::Mat scene = matrix_of(rows, count);
	std::vector<Pose3DPtr> results;

	model->detector.match(scene, results);
	results.resize(std::min(results.size(), static_cast<size_t>(wanted)));
	ICP().registerModelToScene(model->points, scene, results);
	for (size_t i = 0; i < results.size(); i++)
		std::copy_n(results[i]->pose.val, 16, poses[i]);
	return static_cast<int>(results.size());
}
