#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>

#include <sstream>
#include <vector>

extern "C"
{
#include "peers/exr_files.h"
}

template <typename Sample>
static void
write_part(Imf::MultiPartOutputFile &file, int number, const ExrPart &part)
{
	const Imf::Header &header = file.header(number);
	const Imath::Box2i &window = header.dataWindow();
	std::vector<Sample> ramp;
	Imf::FrameBuffer buffer;

	for (int y = window.min.y; y <= window.max.y; y++)
		for (int x = window.min.x; x <= window.max.x; x++)
			ramp.push_back(Sample(1 + (float) x / 8 + (float) y / 2));

	std::vector<Sample> flat(ramp.size(), Sample(7));

	for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
		buffer.insert(channel.name(),
					  Imf::Slice::Make(channel.channel().type,
									   (strstr(part.ramp, channel.name()) ? ramp : flat).data(),
									   window));
	if (part.tiled)
	{
		Imf::TiledOutputPart output(file, number);

		output.setFrameBuffer(buffer);
		output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
	}
	else
	{
		Imf::OutputPart output(file, number);

		output.setFrameBuffer(buffer);
		output.writePixels(window.max.y - window.min.y + 1);
	}
}

Bytes
exr_file(const ExrPart *parts, int count, const int data[4], const int display[4])
{
	std::vector<Imf::Header> headers;
	Imf::StdOSStream stream;

	for (const ExrPart *part = parts; part < parts + count; part++)
	{
		Imf::Header header(Imath::Box2i({display[0], display[1]}, {display[2], display[3]}),
						   Imath::Box2i({data[0], data[1]}, {data[2], data[3]}));
		std::istringstream names(part->channels);

		header.setName(part->name);
		header.setType(part->tiled ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
		header.compression() = Imf::Compression(part->compression);
		if (part->tiled)
			header.setTileDescription(Imf::TileDescription(16, 16));
		for (std::string name; names >> name;)
			header.channels().insert(name, Imf::Channel(part->half ? Imf::HALF : Imf::FLOAT));
		headers.push_back(header);
	}
	{
		Imf::MultiPartOutputFile file(stream, headers.data(), count);

		for (int i = 0; i < count; i++)
			(parts[i].half ? write_part<half> : write_part<float>) (file, i, parts[i]);
	}

	std::string bytes = stream.str();

	return {static_cast<const uint8_t *>(mem_copy(bytes.data(), bytes.size(), 1)), bytes.size()};
}
