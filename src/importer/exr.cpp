/* The depth in an OpenEXR file. It uses the C++ library, since the C one has no DWA before 3.2. */
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>

#include <string>
#include <vector>

extern "C"
{
#include "importer/images.h"

#include "formats/image/imported.h"
#include "image/limits.h"
}

namespace
{

/* One channel, or R, G and B, which the backend expects to be equal. */
using Names = std::vector<std::string>;

/* Of the ways to find the depth in a part, the surest comes first. */
enum Evidence
{
	CHANNEL_Z,
	CHANNEL_NAMED_DEPTH,
	PART_NAMED_DEPTH,
	FIRST_PART,
};

Names
plain_channels(const Imf::ChannelList &channels)
{
	for (const char *name : {"Z", "Y"})
		if (channels.findChannel(name))
			return {name};
	if (channels.begin() != channels.end() && ++channels.begin() == channels.end())
		return {channels.begin().name()};
	if (channels.findChannel("R") && channels.findChannel("G") && channels.findChannel("B"))
		return {"R", "G", "B"};
	return {};
}

Names
find_depth(const Imf::Header &header, int evidence)
{
	const Imf::ChannelList &channels = header.channels();
	Names found;

	/* Beside an X, a Z belongs to a normal or a position. */
	if (evidence == CHANNEL_Z && channels.findChannel("Z") && !channels.findChannel("X"))
		return {"Z"};

	/* They are in alphabetical order, so this prefers depth.Z, and depth.R to depth.A. */
	for (auto channel = channels.begin(); channel != channels.end(); ++channel)
		if (evidence == CHANNEL_NAMED_DEPTH && strcasestr(channel.name(), "depth"))
			found = {channel.name()};
	if (evidence == FIRST_PART || (evidence == PART_NAMED_DEPTH && header.hasName() &&
								   strcasestr(header.name().c_str(), "depth")))
		return plain_channels(channels);
	return found;
}

/* B44 spares all but 16-bit floats. DWA spares all but the floats that are named for a colour. */
bool
is_lossy(Imf::Compression compression, const std::string &name, Imf::PixelType type)
{
	std::string suffix = " " + name.substr(name.rfind('.') + 1) + " ";

	if (compression == Imf::B44_COMPRESSION || compression == Imf::B44A_COMPRESSION)
		return type == Imf::HALF;
	return (compression == Imf::DWAA_COMPRESSION || compression == Imf::DWAB_COMPRESSION) &&
		   type != Imf::UINT &&
		   strcasestr(" r red g grn green b blu blue y by ry ", suffix.c_str());
}

/* With no data in any pixel. */
Samples
blank_samples(const Imath::Box2i &window, size_t channels, Imf::PixelType type)
{
	int64_t width = (int64_t) window.max.x - window.min.x + 1;
	int64_t height = (int64_t) window.max.y - window.min.y + 1;

	image_check_size("EXR image", width, height);

	Samples samples =
		dense_samples(nullptr, (int) width, (int) height, (int) channels,
					  {type == Imf::UINT ? 'u' : 'f', type == Imf::HALF ? 2 : 4, false});

	allocate_samples(&samples);
	return samples;
}

uint8_t *
pixel_at(const Samples &samples, const Imath::Box2i &window, int x, int y)
{
	return const_cast<uint8_t *>(samples.first) + (y - window.min.y) * samples.y_step +
		   (x - window.min.x) * samples.x_step;
}

/* The camera saw the display window. The data window may be a part of it, or reach past it. */
Samples
as_displayed(const Samples &stored, const Imf::Header &header, Imf::PixelType type)
{
	const Imath::Box2i &data = header.dataWindow(), &display = header.displayWindow();

	if (data == display)
		return stored;

	Samples shown = blank_samples(display, stored.channels, type);
	int left = MAX(data.min.x, display.min.x), right = MIN(data.max.x, display.max.x);

	for (int y = MAX(data.min.y, display.min.y);
		 y <= MIN(data.max.y, display.max.y) && left <= right; y++)
		memcpy(pixel_at(shown, display, left, y), pixel_at(stored, data, left, y),
			   (right - left + 1) * stored.x_step);
	return shown;
}

Samples
read_channels(Imf::InputPart part, const Names &names)
{
	const Imf::Header &header = part.header();
	const Imath::Box2i &window = header.dataWindow();
	Imf::PixelType type = header.channels()[names[0]].type;
	Samples stored = blank_samples(window, names.size(), type);
	Imf::FrameBuffer buffer;

	for (size_t i = 0; i < names.size(); i++)
	{
		const Imf::Channel &channel = header.channels()[names[i]];

		if (channel.xSampling != 1 || channel.ySampling != 1 || channel.type != type)
			fail(UNSUPPORTED, "EXR file has subsampled channels, or colours of mixed types");
		if (is_lossy(header.compression(), names[i], type))
			fail_hint(
				UNSUPPORTED,
				"Save it with ZIP or PIZ compression, or as 32-bit floats in a channel named Z.",
				"EXR file has B44 or DWA compression, which has damaged its channel \"%.60s\"",
				names[i].c_str());
		buffer.insert(names[i], Imf::Slice::Make(type, stored.first + stored.channel_offset[i],
												 window, stored.x_step, stored.y_step));
	}
	part.setFrameBuffer(buffer);
	part.readPixels(window.min.y, window.max.y);
	return as_displayed(stored, header, type);
}

Samples
read_depth(Imf::MultiPartInputFile &file)
{
	bool deep = false;

	for (int evidence = CHANNEL_Z; evidence <= FIRST_PART; evidence++)
		for (int part = 0; part < (evidence == FIRST_PART ? 1 : file.parts()); part++)
		{
			const Imf::Header &header = file.header(part);
			Names names = find_depth(header, evidence);

			if (header.hasType() && Imf::isDeepData(header.type()))
				deep = true;
			else if (!names.empty())
				return read_channels(Imf::InputPart(file, part), names);
		}
	if (deep)
		fail_hint(UNSUPPORTED, "Flatten it first.", "EXR file is deep: a pixel has many depths");
	fail_hint(BAD_DATA, "Save the depth alone, or in a channel named Z.",
			  "EXR file has several channels, and none is named for depth");
}

} // namespace

Bytes
import_exr(Bytes file)
{
	std::string error;

	try
	{
		Imf::StdISStream stream;

		stream.str(std::string(file.data, file.data + file.size));

		Imf::MultiPartInputFile parts(stream, 0);
		ImportedImage image = {read_depth(parts), 1, false};

		return image_reply(&image);
	}
	catch (const std::exception &exception)
	{
		error = exception.what();
	}
	fail(BAD_DATA, "invalid or truncated EXR file: %.300s", error.c_str());
}
