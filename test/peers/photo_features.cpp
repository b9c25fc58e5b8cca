#include "photo_features.h"

#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>

/* What Sobel's operator multiplies a gradient by. */
static const double sobel_gain = 8;

void
opencv_canny(const uint8_t *grey, int width, int height, double low, double high, uint8_t *edges)
{
	cv::Canny(cv::Mat(height, width, CV_8U, const_cast<uint8_t *>(grey)),
			  cv::Mat(height, width, CV_8U, edges), sobel_gain * low, sobel_gain * high, 3, true);
}

void
opencv_hu(const float *grey, int width, int height, double moments[7])
{
	cv::HuMoments(cv::moments(cv::Mat(height, width, CV_32F, const_cast<float *>(grey))), moments);
}

static cv::Mat
small_grey(const uint8_t *rgb, int width, int height, int side)
{
	cv::Mat whole, small;

	cv::cvtColor(cv::Mat(height, width, CV_8UC3, const_cast<uint8_t *>(rgb)), whole,
				 cv::COLOR_RGB2GRAY);
	cv::resize(whole, small, {side, side}, 0, 0, cv::INTER_AREA);
	return small;
}

void
opencv_grey(const uint8_t *rgb, int width, int height, int side, float *grey)
{
	small_grey(rgb, width, height, side)
		.convertTo(cv::Mat(side, side, CV_32F, grey), CV_32F, 1.0 / 255);
}

/* OpenCV has no Hessian-Laplace detector, so this one is made of its filters. */
static void
add_blobs(const cv::Mat levels[3], float scale, float pixel, cv::Point3f &sum)
{
	cv::Mat xx, yy, xy, highest;

	cv::Sobel(levels[1], xx, CV_32F, 2, 0, 1);
	cv::Sobel(levels[1], yy, CV_32F, 0, 2, 1);
	cv::Sobel(levels[1], xy, CV_32F, 1, 1, 1, 0.25);

	cv::Mat response = xx.mul(yy) - xy.mul(xy);
	float threshold = 5e-6F / std::pow(scale, 4.0F), ratio = std::exp2(2.0F / 3);

	cv::dilate(response, highest, cv::Mat());
	for (int y = 1; y < response.rows - 1; y++)
		for (int x = 1; x < response.cols - 1; x++)
		{
			auto laplacian = [&](int l)
			{
				const float *at = levels[l].ptr<float>(y) + x;

				return std::abs(at[-1] + at[1] + at[-response.cols] + at[response.cols] - 4 * *at);
			};
			float value = response.at<float>(y, x);

			if (value == highest.at<float>(y, x) && value > threshold &&
				laplacian(1) > laplacian(0) / ratio && laplacian(1) >= laplacian(2) * ratio)
				sum += cv::Point3f(pixel * x, pixel * y, 1);
		}
}

static cv::Point2f
blob_centroid(const cv::Mat &grey)
{
	cv::Mat levels[5];
	cv::Point3f sum(0, 0, 1e-9F);

	grey.convertTo(levels[1], CV_32F, 1.0 / 255);
	cv::GaussianBlur(levels[1], levels[0], {}, 1.52);
	for (float pixel = 1; levels[0].cols >= 4; pixel *= 2)
	{
		for (int l = 1; l < 5; l++)
			cv::GaussianBlur(levels[l - 1], levels[l], {}, 0.973 * std::exp2(l / 3.0));
		for (int l = 1; l < 4; l++)
			add_blobs(levels + l - 1, 1.6F * std::exp2(l / 3.0F), pixel, sum);
		cv::resize(levels[3], levels[0], {}, 0.5, 0.5, cv::INTER_NEAREST);
	}
	return {sum.x / sum.z, sum.y / sum.z};
}

void
opencv_slides_feature(const uint8_t *rgb, int width, int height, float feature[43])
{
	/* One layer, since the descriptor reads only the finest. */
	static cv::Ptr<cv::SIFT> sift = cv::SIFT::create(0, 1, 0.04, 10, 1.2);
	static cv::Mat axes = cv::Mat::eye(128, 36, CV_32F);

	cv::setNumThreads(0);

	cv::Mat grey = small_grey(rgb, width, height, 100), blurred, edges, row;
	double moments[7];

	cv::GaussianBlur(grey, blurred, {}, 1);
	cv::Canny(blurred, edges, sobel_gain * 5, sobel_gain * 13, 3, true);
	cv::addWeighted(grey, 0.9, edges, 0.1, 0, grey);

	std::vector<cv::KeyPoint> points{{blob_centroid(grey), 100.0F / 6, 0}};

	sift->compute(grey, points, row);
	cv::gemm(row, axes, 1, cv::noArray(), 0, cv::Mat(1, 36, CV_32F, feature));
	cv::HuMoments(cv::moments(grey), moments);
	std::copy(moments, moments + 7, feature + 36);
}
