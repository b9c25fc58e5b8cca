/* Draco's own encoder. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Compresses triangles of nine floats each, by Edgebreaker or in order. The result is from
 * malloc(). */
uint8_t *draco_file(const float *corners, size_t triangles, int edgebreaker, size_t *size);
uint8_t *draco_file_of_shorts(const int16_t *corners, size_t triangles, size_t *size);
