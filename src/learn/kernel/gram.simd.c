#include "learn/kernel/gram.h"

#include "base/simd.h"

/* Values under e^-60 become 0, since products with them would be denormal and slow. */
SIMD_INLINE vf
gaussian(vf distance, float gamma)
{
	vf power = gamma * vf_max(distance, vf_set(0));

	return vf_keep(power < 60, vf_exp(-power));
}

void
Kernel(gaussian_of_distances)(float *values, size_t count, float gamma)
{
	for (size_t i = 0; i < count; i += LANES)
		vf_store(values + i, gaussian(vf_load(values + i), gamma));
}

void
Kernel(gaussian_of_products)(float *values, size_t count, float gamma, float square,
							 const float *squares)
{
	for (size_t i = 0; i < count; i += LANES)
		vf_store(values + i,
				 gaussian(square + vf_load(squares + i) - 2 * vf_load(values + i), gamma));
}
