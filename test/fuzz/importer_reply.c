/* What the backend makes of the importer's reply. */
#include "base/importer.h"
#include "formats/mesh/parts.h"
#include "support/meshes.h"

static Mesh
read_reply(Bytes bytes)
{
	Reader reader = {bytes, .type = "reply"};
	ReplyHeader header;

	memcpy(&header, read_raw(&reader, sizeof(header)), sizeof(header));

	size_t size = bytes.size - sizeof(header);

	Reply reply = importer_reply(header, (Bytes){mem_copy(read_raw(&reader, size), size, 1), size});

	return reply.kind == REPLY_PARTS ? parts_decode(reply.body).items[0].mesh
									 : mesh_decode(reply.body);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_mesh_reader(read_reply, data, size);
}
