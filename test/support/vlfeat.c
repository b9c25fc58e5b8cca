#include "support/vlfeat.h"

#include <vl/dsift.h>
#include <vl/fisher.h>

#define OCTAVES 4
#define SIFT_LENGTH 128

Image
vlfeat_grey(const DepthImage *depth)
{
	Image grey = depth->distance;
	float nearest = INFINITY, width = (float) grey.width * depth->pixel_size;

	grey.pixels = mem_copy(grey.pixels, image_area(&grey), sizeof(float));
	for (size_t i = 0; i < image_area(&grey); i++)
		if (grey.pixels[i] > 0)
			nearest = fminf(nearest, grey.pixels[i]);
	for (size_t i = 0; i < image_area(&grey); i++)
		if (grey.pixels[i] > 0)
			grey.pixels[i] = 1 - (grey.pixels[i] - nearest) / width;
	return grey;
}

static void
halve(Image *image)
{
	Image half = {image->width / 2, image->height / 2, image->pixels};

	for (int y = 0; y < half.height; y++)
	{
		const float *top = image_row(image, 2 * y), *bottom = image_row(image, 2 * y + 1);

		for (ptrdiff_t x = 0; x < half.width; x++)
			image_row(&half, y)[x] =
				(top[2 * x] + top[2 * x + 1] + bottom[2 * x] + bottom[2 * x + 1]) / 4;
	}
	*image = half;
}

Matrix
vlfeat_dense_sift(const Image *grey)
{
	Image image = {grey->width, grey->height,
				   mem_copy(grey->pixels, image_area(grey), sizeof(float))};
	Matrix rows = {0, SIFT_LENGTH, mem_alloc(image_area(grey) / 12, SIFT_LENGTH * sizeof(float))};

	for (int octave = 0; octave < OCTAVES && MIN(image.width, image.height) > 12;
		 octave++, halve(&image))
	{
		VlDsiftFilter *filter = vl_dsift_new_basic(image.width, image.height, 4, 4);

		vl_dsift_set_flat_window(filter, 1);
		vl_dsift_process(filter, image.pixels);
		for (size_t i = 0; i < (size_t) vl_dsift_get_keypoint_num(filter); i++)
			if (vl_dsift_get_keypoints(filter)[i].norm > 1e-7)
				memcpy(matrix_row(&rows, rows.rows++),
					   vl_dsift_get_descriptors(filter) + i * SIFT_LENGTH,
					   SIFT_LENGTH * sizeof(float));
		vl_dsift_delete(filter);
	}
	mem_free(image.pixels);
	return rows;
}

float *
vlfeat_fisher(const Gaussians *gaussians, const Matrix *descriptors)
{
	float *vector = mem_alloc(2 * (size_t) gaussians->words * gaussians->dim, sizeof(float));

	vl_set_num_threads(1);
	vl_fisher_encode(vector, VL_TYPE_FLOAT, gaussians->means, gaussians->dim, gaussians->words,
					 gaussians->variances, gaussians->priors, descriptors->data, descriptors->rows,
					 VL_FISHER_FLAG_IMPROVED);
	return vector;
}
