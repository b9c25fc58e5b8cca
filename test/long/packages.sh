#!/usr/bin/env bash
# Each package, and a clone, installs into a server that has no other copy, and does the main job.
. "$(dirname "$0")/../server/lib.sh"

version=$(sql "SELECT extversion FROM pg_extension WHERE extname = 'pgshape'")
is "$(sql "SELECT DISTINCT jsonb_path_query(:'meta', '\$.**.pgshape.version'), :'meta'::jsonb -> 'version'" \
	-v meta="$(cat META.json)")" "\"$version\"|\"$version\"" 'META.json has the version'

make -s dist deb >/dev/null
start_server own
root=$work/own/root
export PGHOST=$work/own
mkdir "$work/files"
cp test/meshes/glb_quantized.glb test/cad/wedge.step "$work/files"

build_in() {
	env -u BUILD -u KERNELS sh -c "make -s -C $1 -j$(nproc) && make -s -C $1 install DESTDIR=$root" && rm -rf "$1"
}

from_deb() {
	dpkg-deb --fsys-tarfile "$BUILD"/postgresql-*-pgshape_"$version"-*.deb | tar -xC "$root"
}

from_tarball() {
	tar -xf "$BUILD/pgshape-$version.tar.gz" -C "$work" && build_in "$work/pgshape-$version"
}

from_clone() {
	git clone -q . "$work/clone" && build_in "$work/clone"
}

for source in deb tarball clone; do
	make -s uninstall DESTDIR="$root"
	is "$(find "$root" -name 'pgshape*')" '' "$source: nothing is installed before"
	ok "$source: installs" "from_$source"
	chmod -R a+rX "$root"
	export PGDATABASE=$source
	createdb
	sql 'CREATE EXTENSION pgshape'
	load fixture.sql
	is "$(sql "SELECT classify(depth) FROM render_views(generate_mesh(9, 'chair'))")" chair "$source: classifies"
	is "$(sql "SELECT label FROM parts ORDER BY embed(mesh) <=> embed(generate_mesh(9, 'mug')) LIMIT 1")" mug \
		"$source: searches"
	ok "$source: the client runs" "$root$("$PG_CONFIG" --bindir)/pgshape" load -q "$work/files"
	is "$(sql 'SELECT count(mesh) FROM meshes')" 2 "$source: the importers run"
done
finish
