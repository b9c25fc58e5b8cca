/* The importer's readers of meshes and scenes. Each is a Job. */
#pragma once

#include "importer/common/request.h"

Reply import_amf(const Request *request);
Reply import_collada(const Request *request);
Reply import_draco(const Request *request);
Reply import_dxf(const Request *request);
Reply import_fbx(const Request *request);
Reply import_gltf(const Request *request);

/* The request's archive is the package. */
Reply import_3mf(const Request *request);
bool is_3mf(Archive *archive);

/* The request's job is the format's extension. */
Reply import_with_assimp(const Request *request);
