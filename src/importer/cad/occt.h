/* C++: what the files behind kernel.h share. */
#pragma once

#define OCC_CONVERT_SIGNALS /* as the libraries are built */

#include <IMeshData_Model.hxx>
#include <Standard_ErrorHandler.hxx>
#include <Standard_OutOfMemory.hxx>
#include <TopTools_IndexedMapOfShape.hxx>
#include <TopoDS_Compound.hxx>

#include <memory>
#include <unordered_map>

extern "C"
{
#include "importer/cad/kernel.h"
}

/* Which of the file's entities each face came from. It goes by the surface, which repairs keep. */
struct Origins
{
	const char *noun; /* what is put before an entity's number */
	std::unordered_map<const void *, uint64_t> ids;

	void note(const TopoDS_Shape &faces, uint64_t id);
};

struct Body
{
	TopoDS_Shape shape;
	std::shared_ptr<const Origins> origins;

	/* Once its edges are meshed. */
	Fineness fineness = {};
	TopTools_IndexedMapOfShape faces = {};
	Handle(IMeshData_Model) model = {};
};

/* Closed solids and shells stay as they are. All other faces are sewn together where they meet. */
BodyList bodies_of(const TopoDS_Shape &shape, const std::shared_ptr<const Origins> &origins);

/*
 * Runs work(), and turns an exception into a failure. The work may also call fail() itself: that
 * skips destructors, but the process is about to reply and exit.
 */
template <typename Work>
auto
guarded(const char *doing, Work work)
{
	const char *volatile reason;

	try
	{
		OCC_CATCH_SIGNALS
		return work();
	}
	catch (const Standard_OutOfMemory &)
	{
		reason = nullptr;
	}
	catch (const std::bad_alloc &)
	{
		reason = nullptr;
	}
	catch (const Standard_Failure &error)
	{
		reason = text_printf("%s %s", error.DynamicType()->Name(), error.GetMessageString());
	}
	if (!reason)
		fail(OUT_OF_MEMORY, "the importer ran out of memory while %s", doing);
	fail(BAD_DATA, "OpenCASCADE failed while %s: %s", doing, reason);
}
