#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <cstdlib>
#include <cstring>

extern "C"
{
#include "peers/draco_file.h"
}

template <typename Number>
static uint8_t *
encode(const Number *corners, draco::DataType type, size_t triangles, int edgebreaker, size_t *size)
{
	draco::TriangleSoupMeshBuilder builder;
	draco::Encoder encoder;
	draco::EncoderBuffer buffer;

	builder.Start(static_cast<int>(triangles));

	const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, type);

	for (uint32_t i = 0; i < triangles; i++, corners += 9)
		builder.SetAttributeValuesForFace(positions, draco::FaceIndex(i), corners, corners + 3,
										  corners + 6);
	encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 22);
	encoder.SetEncodingMethod(edgebreaker ? draco::MESH_EDGEBREAKER_ENCODING
										  : draco::MESH_SEQUENTIAL_ENCODING);
	if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok())
		abort();
	*size = buffer.size();
	return static_cast<uint8_t *>(memcpy(malloc(*size), buffer.data(), *size));
}

uint8_t *
draco_file(const float *corners, size_t triangles, int edgebreaker, size_t *size)
{
	return encode(corners, draco::DT_FLOAT32, triangles, edgebreaker, size);
}

uint8_t *
draco_file_of_shorts(const int16_t *corners, size_t triangles, size_t *size)
{
	return encode(corners, draco::DT_INT16, triangles, 1, size);
}
