#!/usr/bin/env bash
# Input past a limit is refused quickly, by a session that may use little memory.
. "$(dirname "$0")/lib.sh"

open_session
cap_memory 600

# refuses NAME QUERY REGEX
refuses() {
	local start
	start=$(cpu_milliseconds "$backend")
	like "$(ask "$2")" "ERROR: .*($3)" "$1: refused"
	ok "$1: within seconds" test $(($(cpu_milliseconds "$backend") - start)) -lt 5000
}

refuses triangles "SELECT mesh_read(convert_to(E'ply\\nformat binary_little_endian 1.0\\nelement vertex 4
property uchar x\\nproperty uchar y\\nproperty uchar z\\nelement tristrips 1
property list uint uchar vertex_indices\\nend_header\\n', 'UTF8') || '\\x000000010000000100000001'::bytea ||
	'\\x00005001'::bytea || convert_to(repeat(E'\\1\\2\\3', 7340032), 'UTF8'))" 'triangles'
refuses 'a count that the file cannot hold' "SELECT mesh_read(E'OFF\\n2000000000 2000000000 0\\n0 0 0\\n')" \
	'OFF file (has no faces|is truncated)'
refuses 'pixels of a depth image' "SELECT depth_read(E'P5 16000 16000 65535\\n')" 'pixels|limit'
refuses 'pixels of a photo' "SELECT photo_read(E'P6 100000 2 255\\n')" 'pixels|limit'
refuses 'pixels of a view' 'SELECT render_views(generate_mesh(1), 1, 100000)' 4096
refuses views 'SELECT render_views(generate_mesh(1), 2000000000)' 100000
refuses dimensions 'SELECT array_fill(1::real, ARRAY[1048577])::shapevec' 1048576
refuses 'dimensions of an encoder' "SELECT train_encoder(generate_mesh(1), encoder_options(words => 65536))" 1048576
refuses classes 'SELECT train_classifier(ARRAY[n, 1]::real[]::shapevec, n::text) FROM generate_series(1, 10001) n' 10000
refuses nesting "SELECT mesh_read(convert_to('<?xml version=\"1.0\"?><COLLADA>' || repeat('<node>', 100000), 'UTF8'))" \
	'nest|deep'
refuses 'decompressed size' "SELECT depth_read(convert_to(E'VERSION .7\\nFIELDS x y z\\nSIZE 4 4 4\\nTYPE F F F
WIDTH 8000\\nHEIGHT 8000\\nPOINTS 64000000\\nDATA binary_compressed\\n', 'UTF8') || '\\x0200000000c0c62d0000'::bytea)" \
	'compress|truncated|damaged'

like "$(ask 'SELECT array_fill(0::bigint, ARRAY[100000000]) IS NULL')" \
	'out of memory' 'the cap holds'
is "$(ask 'SELECT mesh_triangles(generate_mesh(1)) > 0')" t 'and the session goes on'
finish
