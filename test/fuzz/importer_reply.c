/* What the backend makes of the importer's reply. */
#include "base/importer.h"
#include "support/meshes.h"

static Mesh
read_reply(Bytes reply)
{
	Reader reader = {reply, .type = "reply"};
	ReplyHeader header;

	memcpy(&header, read_raw(&reader, sizeof(header)), sizeof(header));

	size_t size = reply.size - sizeof(header);

	return mesh_decode(
		importer_result(header, (Bytes){mem_copy(read_raw(&reader, size), size, 1), size}));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_mesh_reader(read_reply, data, size);
}
