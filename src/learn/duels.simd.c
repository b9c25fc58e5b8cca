#include "learn/duels.h"

void
Kernel(duel_margins)(const float *restrict leads, int classes, float *restrict out)
{
	size_t stride = classes;

	for (int c = 0; c < classes; c++)
		out[c] = INFINITY;
	for (int rival = 0; rival < classes; rival++)
	{
		float own = out[rival];

		for (size_t c = 0; c < stride; c++)
		{
			float margin = leads[c * stride + rival] - leads[rival * stride + c];

			out[c] = MIN(out[c], margin);
		}
		out[rival] = own;
	}
}
