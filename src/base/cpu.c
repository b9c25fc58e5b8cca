#include "base/cpu.h"

CpuLevel cpu_level;

CpuLevel
cpu_best_level(void)
{
#ifndef PORTABLE_KERNELS_ONLY
	__builtin_cpu_init();
	if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
		__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
		return CPU_AVX512;
	/* Every processor with these three has F16C, which clang cannot ask about. */
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
		__builtin_cpu_supports("bmi2"))
		return CPU_AVX2;
#endif
	return CPU_PORTABLE;
}

static __attribute__((constructor)) void
choose_kernels(void)
{
	cpu_level = cpu_best_level();
}
