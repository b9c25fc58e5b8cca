#include "formats/image/camera_fit.h"

/* Of the image's side. It leaves room for lens distortion. */
#define MAX_MISFIT 0.02

#define MAX_ROWS 128

/* Sums for the line from a ray's slope to its pixel. */
typedef struct LineFit
{
	double count, slope, pixel, slope_squared, product, pixel_squared;
} LineFit;

static void
line_add(LineFit *fit, double slope, double pixel)
{
	fit->count++;
	fit->slope += slope;
	fit->pixel += pixel;
	fit->slope_squared += slope * slope;
	fit->product += slope * pixel;
	fit->pixel_squared += pixel * pixel;
}

static bool
line_solve(const LineFit *fit, int side, float *focal_length, float *centre)
{
	double slopes = fit->slope_squared - fit->slope * fit->slope / fit->count;
	double products = fit->product - fit->slope * fit->pixel / fit->count;
	double pixels = fit->pixel_squared - fit->pixel * fit->pixel / fit->count;
	double gradient = products / slopes;
	double misfit = (pixels - gradient * products) / fit->count;

	*focal_length = (float) fabs(gradient);
	*centre = (float) ((fit->pixel - gradient * fit->slope) / fit->count);
	return misfit <= MAX_MISFIT * side * MAX_MISFIT * side && *focal_length >= 1 &&
		   *focal_length <= MAX_DISTANCE && fabsf(*centre) <= MAX_DISTANCE;
}

bool
fit_camera(const Samples *cloud, DepthImage *depth, float *z_sign)
{
	ScratchMark mark = scratch_mark();
	Image rows = scratch_image(cloud->width, 3);
	LineFit across = {0};
	LineFit down = {0};
	double ahead = 0;
	DepthImage fitted = *depth;

	for (int v = 0; v < cloud->height; v += 1 + cloud->height / MAX_ROWS)
	{
		for (int axis = 0; axis < 3; axis++)
			samples_row(cloud, v, axis, image_row(&rows, axis));
		for (int u = 0; u < cloud->width; u++)
		{
			double z = image_row(&rows, 2)[u];
			double x = image_row(&rows, 0)[u] / z;
			double y = image_row(&rows, 1)[u] / z;

			if (!isfinite(x + y + z))
				continue;
			line_add(&across, x, u);
			line_add(&down, y, v);
			ahead += z > 0 ? 1 : -1;
		}
	}
	scratch_release(mark);
	*z_sign = ahead < 0 ? -1 : 1;
	if (!line_solve(&across, cloud->width, &fitted.fx, &fitted.cx) ||
		!line_solve(&down, cloud->height, &fitted.fy, &fitted.cy))
		return false;
	*depth = fitted;
	depth->projection = PROJECTION_PERSPECTIVE;
	return true;
}
