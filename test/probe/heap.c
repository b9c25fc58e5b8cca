/* A server module for tests, which tells how much of the heap a backend uses. */
#include "postgres.h"

#include <malloc.h>

#include "fmgr.h"

PG_MODULE_MAGIC;

PGDLLEXPORT Datum heap_bytes(PG_FUNCTION_ARGS);
PG_FUNCTION_INFO_V1(heap_bytes);

/* Allocated and not freed. Unlike the size of the process, it leaves out what malloc holds back. */
Datum
heap_bytes(PG_FUNCTION_ARGS)
{
	struct mallinfo2 heap = mallinfo2();

	PG_RETURN_INT64((int64) (heap.uordblks + heap.hblkhd));
}
