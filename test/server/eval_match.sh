#!/usr/bin/env bash
# The evaluations of mesh_align and mesh_diff, on a tiny generated folder.
. "$(dirname "$0")/lib.sh"

# write_part FILE SEED FAMILY SIZE
write_part() {
	mkdir -p "$work/it's parts/${1%/*}"
	sql "SELECT convert_from(mesh_write(mesh_transform(generate_mesh($2, '$3'), '{$4,0,0, 0,$4,0, 0,0,$4}'),
		'stl-ascii'), 'UTF8')" >"$work/it's parts/$1"
}

write_part prusa/bracket.stl 1 bracket 30
write_part prusa/housing.stl 1 housing 30
write_part prusa/housing-copy.stl 1 housing 30
write_part prusa/housing-larger.stl 1 housing 31
write_part panel-holes/base.stl 1 box 30
write_part panel-holes/d1.stl 1 box 30
chmod -R a+rX "$work"

evaluate() {
	psql -XAt -v ON_ERROR_STOP=1 -v dir="$work/it's parts" -v cutter="$BUILD/eval/pieces" "${@:2}" -f "eval/$1.sql" 2>&1
}

like "$(evaluate align -v pattern='/(bracket|housing)\.')" 'half\|2\|100.00.*scan\|2\|100.00.*third\|2\|100.00.*half\|2\|0.00' \
	'pieces go back, and not onto another part'
like "$(evaluate edits -v pattern=bracket)" 'dent\|1\|100.00.*swelling\|1\|100.00.*d1.stl\|same' 'small edits are seen'
like "$(evaluate sizes -v pattern=housing)" 'housing-copy.stl\|housing.stl\|same.*3\|rescaled\|2.3\|same\|1' \
	'only a copy is the same'
like "$(evaluate clouds -v pattern='/(bracket|housing)\.')" '20000\|2\|100.00' 'clouds find their parts'
ok 'the comparison of STEP meshes runs' evaluate remeshed

evaluate lib/library -v pattern='^$' >/dev/null
evaluate duplicates -v every=1000003 >/dev/null
is "$(sql 'SELECT count(shape_vec) FROM eval.library')" 6 'the catalog that is kept outlives another evaluation'
finish
