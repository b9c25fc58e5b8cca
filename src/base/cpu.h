/*
 * Kernels chosen at run time. A file named *.simd.c is compiled once for each instruction set:
 *
 *		DECLARE_KERNEL(float, dot, (const float *a, const float *b, size_t n));	 in a header
 *		float Kernel(dot)(const float *a, const float *b, size_t n) { ... }		 in the .simd.c
 *		Kernel(dot)(a, b, n);													 anywhere
 */
#pragma once

typedef enum CpuLevel
{
	CPU_PORTABLE,
	CPU_AVX2,   /* with FMA, F16C and BMI2 */
	CPU_AVX512, /* F, BW, DQ, VL and VNNI */
} CpuLevel;

/* Starts at cpu_best_level(). Only tests lower it. */
extern CpuLevel cpu_level;

CpuLevel cpu_best_level(void);

#define DECLARE_KERNEL(type, name, parameters)                                                     \
	type name##_portable parameters, name##_avx2 parameters, name##_avx512 parameters

#define KERNEL_FOR(name, target) KERNEL_JOIN(name, target)
#define KERNEL_JOIN(name, target) name##_##target

#if defined(SIMD_TARGET)
#define Kernel(name) KERNEL_FOR(name, SIMD_TARGET)
#elif defined(PORTABLE_KERNELS_ONLY)
#define Kernel(name) name##_portable
#else
#define Kernel(name)                                                                               \
	(cpu_level == CPU_AVX512 ? name##_avx512                                                       \
	 : cpu_level == CPU_AVX2 ? name##_avx2                                                         \
							 : name##_portable)
#endif
