/* No exception leaves this file, and no fail() passes through it. */
#include <draco/compression/decode.h>

#include <cstdio>

extern "C"
{
#include "importer/mesh/draco.h"
}

struct DracoMesh : draco::Mesh
{
};

DracoResult
draco_decode(const uint8_t *data, size_t size)
{
	DracoResult result = {};

	try
	{
		auto mesh = std::make_unique<DracoMesh>();
		draco::DecoderBuffer buffer;

		buffer.Init(reinterpret_cast<const char *>(data), size);

		const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get());

		(void) snprintf(result.error, sizeof(result.error), "%s", status.error_msg());
		result.points = mesh->num_points();
		result.triangles = mesh->num_faces();
		result.mesh = status.ok() ? mesh.release() : nullptr;
	}
	catch (const std::bad_alloc &)
	{
		result.out_of_memory = 1;
	}
	catch (const std::exception &error)
	{
		(void) snprintf(result.error, sizeof(result.error), "%s", error.what());
	}
	return result;
}

void
draco_free(DracoMesh *mesh)
{
	delete mesh;
}

int
draco_attribute(DracoMesh *mesh, int64_t id, int width, int normalised, float *out)
{
	const int32_t number = id == DRACO_POSITIONS
							   ? mesh->GetNamedAttributeId(draco::GeometryAttribute::POSITION)
							   : mesh->GetAttributeIdByUniqueId(static_cast<uint32_t>(id));
	draco::PointAttribute *attribute = number < 0 ? nullptr : mesh->attribute(number);

	if (attribute && normalised)
		attribute->set_normalized(true);
	for (draco::PointIndex i(0); attribute && i < mesh->num_points(); ++i, out += width)
		if (!attribute->ConvertValue(attribute->mapped_index(i), static_cast<int8_t>(width), out))
			return 0;
	return attribute != nullptr;
}

void
draco_triangles(const DracoMesh *mesh, uint32_t *out)
{
	for (draco::FaceIndex i(0); i < mesh->num_faces(); ++i)
		for (const draco::PointIndex &corner : mesh->face(i))
			*out++ = corner.value();
}
