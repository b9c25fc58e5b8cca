#include "local_features.h"

#include <opencv2/features2d.hpp>
#include <vl/sift.h>

static std::vector<PeerPoint> points;

static PeerFeatures
run(cv::Feature2D &method, const uint8_t *grey, int width, int height, float size_per_scale,
	bool describe)
{
	static cv::Mat rows;
	cv::Mat image(height, width, CV_8U, const_cast<uint8_t *>(grey));
	std::vector<cv::KeyPoint> found;

	cv::setNumThreads(0);
	if (describe)
		method.detectAndCompute(image, cv::noArray(), found, rows);
	else
		method.detect(image, found);
	points.clear();
	for (const cv::KeyPoint &point : found)
		points.push_back({point.pt.x, point.pt.y, point.size / size_per_scale,
						  point.angle * float(M_PI / 180), point.response});
	return {points.size(), points.data(), describe ? rows.data : nullptr};
}

PeerFeatures
opencv_sift(const uint8_t *grey, int width, int height, float contrast, bool describe)
{
	/* Its threshold is divided by the number of levels. */
	return run(*cv::SIFT::create(0, 3, 3 * contrast), grey, width, height, 2, describe);
}

PeerFeatures
opencv_brisk(const uint8_t *grey, int width, int height, int threshold, bool describe)
{
	/* Its tables take long to make, and a user would make them once. */
	static cv::Ptr<cv::BRISK> brisk = cv::BRISK::create(threshold, 4);

	brisk->setThreshold(threshold);
	return run(*brisk, grey, width, height, 6, describe);
}

PeerFeatures
opencv_fast(const uint8_t *grey, int width, int height, int threshold)
{
	return run(*cv::FastFeatureDetector::create(threshold), grey, width, height, 1, false);
}

PeerFeatures
vlfeat_sift(const float *grey, int width, int height, int first_octave, int octaves, float contrast,
			bool describe)
{
	static std::vector<float> rows;
	VlSiftFilt *filter = vl_sift_new(width, height, octaves, 3, first_octave);

	points.clear();
	vl_sift_set_peak_thresh(filter, contrast);
	for (int done = vl_sift_process_first_octave(filter, grey); !done;
		 done = vl_sift_process_next_octave(filter))
	{
		vl_sift_detect(filter);
		for (int i = 0; i < vl_sift_get_nkeypoints(filter); i++)
		{
			const VlSiftKeypoint *point = vl_sift_get_keypoints(filter) + i;
			double angles[4];
			int count = vl_sift_calc_keypoint_orientations(filter, angles, point);

			for (int a = 0; a < count; a++)
			{
				points.push_back({point->x, point->y, point->sigma, float(angles[a]), 0});
				if (!describe)
					continue;
				rows.resize(128 * points.size());
				vl_sift_calc_keypoint_descriptor(filter, &rows[rows.size() - 128], point,
												 angles[a]);
			}
		}
	}
	vl_sift_delete(filter);
	return {points.size(), points.data(), describe ? rows.data() : nullptr};
}
