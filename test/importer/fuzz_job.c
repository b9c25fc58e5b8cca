#include "importer/fuzz_job.h"

#include "formats/mesh/parts.h"

static Job *fuzzed;
static Bytes (*wrapper)(Bytes input);

/* The targets are for the parsers that we wrote. */
Reply
import_with_assimp(const Request *request)
{
	fail(UNSUPPORTED, "Assimp is left out");
}

static Mesh
read_file(Bytes input)
{
	Bytes file = wrapper ? wrapper(input) : input;
	Reply reply = fuzzed(&(Request){"", file, "", {.parts = input.size % 2}, file.size});

	if (reply.kind == REPLY_UNPACKED)
		fail(UNSUPPORTED, "what is unpacked is for another reader");
	return reply.kind == REPLY_PARTS ? parts_decode(reply.body).items[0].mesh
									 : mesh_decode(reply.body);
}

int
fuzz_job(Job *job, Bytes (*wrap)(Bytes input), const uint8_t *data, size_t size)
{
	fuzzed = job;
	wrapper = wrap;
	return fuzz_mesh_reader(read_file, data, size);
}
