/* What depth_simulate_sensor() shares with its kernel. */
#pragma once

#include "base/cpu.h"
#include "image/depth.h"

/* Lengths are in the sensor's pixels. */
typedef struct Sensor
{
	float step;      /* a sensor's pixel, in those of the view */
	float jitter;    /* of each pixel's line of sight */
	float noise;     /* in depth */
	float quantum;   /* likewise */
	float max_slope; /* steeper surfaces return nothing */
	float shadow;    /* its width for each unit of the jump that casts it */
	int holes;
} Sensor;

/* A tile of noise. Each row ends with its start again, so that a vector can be read anywhere. */
#define FIELD_SIDE 64
#define FIELD_STRIDE (FIELD_SIDE + 16)

/* Fills an image whose pixel (1, 1) looks at the corner of the box. */
DECLARE_KERNEL(void, sense_view,
			   (const DepthImage *view, PixelBox box, const Sensor *sensor, const float *field,
				Image *seen));
