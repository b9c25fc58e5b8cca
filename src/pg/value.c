/* Stored values as datums, text and binary. */
#include "pg/pg.h"

#include "access/detoast.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "libpq/pqformat.h"
#include "utils/syscache.h"

#include "base/host.h"
#include "base/pages.h"
#include "pg/cloud.h"

/* Large values are copied and converted a piece at a time, with a check for a cancel after each. */
#define EACH_PIECE(start, length, size)                                                            \
	for (size_t start = 0, length; (length = MIN((size) -start, (size_t) 8 << 20)) > 0;            \
		 start += length, check_interrupts())

struct varlena *
new_value(size_t size)
{
	struct varlena *value = palloc(VARHDRSZ + size);

	prepare_to_fill(value, size);
	SET_VARSIZE(value, VARHDRSZ + size);
	return value;
}

/* As PG_DETOAST_DATUM(), but a value stored plainly out of line is fetched into new_value(). */
static struct varlena *
detoasted(Datum datum)
{
	struct varatt_external pointer;

	if (!VARATT_IS_EXTERNAL_ONDISK(DatumGetPointer(datum)))
		return PG_DETOAST_DATUM(datum);
	VARATT_EXTERNAL_GET_POINTER(pointer, DatumGetPointer(datum));
	if (VARATT_EXTERNAL_IS_COMPRESSED(pointer))
		return PG_DETOAST_DATUM(datum);

	int32 size = (int32) VARATT_EXTERNAL_GET_EXTSIZE(pointer);
	struct varlena *value = new_value(size);
	Relation toast = table_open(pointer.va_toastrelid, AccessShareLock);

	table_relation_fetch_toast_slice(toast, pointer.va_valueid, size, 0, size, value);
	table_close(toast, AccessShareLock);
	return value;
}

Bytes
datum_bytes(Datum datum)
{
	struct varlena *value = detoasted(datum);

	return (Bytes){(const uint8_t *) VARDATA(value), VARSIZE(value) - VARHDRSZ};
}

Bytes
datum_header(Datum datum, int size)
{
	return datum_bytes(PointerGetDatum(PG_DETOAST_DATUM_SLICE(datum, 0, size)));
}

Datum
bytes_datum(Bytes bytes)
{
	struct varlena *value = new_value(bytes.size);

	EACH_PIECE(start, length, bytes.size)
		memcpy(VARDATA(value) + start, bytes.data + start, length);
	return PointerGetDatum(value);
}

Datum
adopted_datum(Bytes bytes)
{
	struct varlena *value = host_block(bytes.data);

	EACH_PIECE(start, length, bytes.size)
		memmove(VARDATA(value) + start, bytes.data + start, length);
	SET_VARSIZE(value, VARHDRSZ + bytes.size);
	return PointerGetDatum(value);
}

Datum
datum_copy(Datum datum)
{
	if (VARATT_IS_EXTENDED(DatumGetPointer(datum)))
		return PointerGetDatum(detoasted(datum));
	return bytes_datum(datum_bytes(datum));
}

HeapTuple
catalog_row(int cache, Oid oid)
{
	HeapTuple row = SearchSysCache1(cache, ObjectIdGetDatum(oid));

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for object %u", oid);
	return row;
}

Oid
argument_type(FunctionCallInfo fcinfo, int n)
{
	HeapTuple function = catalog_row(PROCOID, fcinfo->flinfo->fn_oid);
	Oid type = ((Form_pg_proc) GETSTRUCT(function))->proargtypes.values[n];

	ReleaseSysCache(function);
	return type;
}

static NameData
argument_type_name(FunctionCallInfo fcinfo, int n)
{
	HeapTuple type = catalog_row(TYPEOID, argument_type(fcinfo, n));
	NameData name = ((Form_pg_type) GETSTRUCT(type))->typname;

	ReleaseSysCache(type);
	return name;
}

static InputKind
kind_named(NameData name)
{
	static const char *const names[] = {[INPUT_MESH] = "mesh",
										[INPUT_DEPTH] = "depth_image",
										[INPUT_PHOTO] = "photo",
										[INPUT_VECTOR] = "shapevec"};

	for (size_t kind = 0; kind < COUNT_OF(names); kind++)
		if (strcmp(NameStr(name), names[kind]) == 0)
			return (InputKind) kind;
	elog(ERROR, "unexpected argument type %s", NameStr(name));
}

InputKind
argument_kind(FunctionCallInfo fcinfo, int n)
{
	return kind_named(argument_type_name(fcinfo, n));
}

Input
argument_input(FunctionCallInfo fcinfo, int n)
{
	NameData name = argument_type_name(fcinfo, n);

	if (strcmp(NameStr(name), "point_cloud") == 0)
		return cloud_input(ARG_BYTES(n));
	return (Input){kind_named(name), ARG_BYTES(n)};
}

Datum
value_in(FunctionCallInfo fcinfo, const char *type, Validator *validate)
{
	const char *digits = PG_GETARG_CSTRING(0);
	size_t length = strlen(digits);

	if (length % 2 != 0 || strspn(digits, "0123456789abcdefABCDEF") != length)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid input syntax for type %s", type),
				errdetail("Its text form is an even number of hexadecimal digits."));

	struct varlena *value = new_value(length / 2);

	EACH_PIECE(start, piece, length)
		hex_decode(digits + start, piece, VARDATA(value) + start / 2);
	validate(datum_bytes(PointerGetDatum(value)));
	return PointerGetDatum(value);
}

Datum
value_recv(FunctionCallInfo fcinfo, Validator *validate)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int size = message->len - message->cursor;
	Datum value = bytes_datum((Bytes){(const uint8_t *) pq_getmsgbytes(message, size), size});

	validate(datum_bytes(value));
	return value;
}

char *
value_text(Bytes bytes)
{
	char *digits = palloc(2 * bytes.size + 1);

	prepare_to_fill(digits, 2 * bytes.size);
	EACH_PIECE(start, length, bytes.size)
		hex_encode((const char *) bytes.data + start, length, digits + 2 * start);
	digits[2 * bytes.size] = '\0';
	return digits;
}
