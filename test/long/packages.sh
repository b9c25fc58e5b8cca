#!/usr/bin/env bash
# Each package, and a clone, installs into a server that has no other copy, and does the main jobs
# outside the checkout. So does a package that is built without OpenCASCADE, but for STEP files.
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
	git clone -q "file://$project" "$work/clone" && build_in "$work/clone"
}

from_deb_without_cad() {
	git clone -q "file://$project" "$work/bare" &&
		env -u BUILD -u KERNELS OCCT_INCLUDE=/nonexistent make -s -C "$work/bare" deb &&
		! dpkg-deb --info "$work"/bare/build/*.deb | grep occt &&
		dpkg-deb --fsys-tarfile "$work"/bare/build/*.deb | tar -xC "$root"
}

client() {
	(cd "$work" && "$root$("$PG_CONFIG" --bindir)/pgshape" "$@")
}

for source in deb tarball clone deb_without_cad; do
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
	is "$(sql "CREATE TABLE known AS SELECT mesh_with_unit(generate_mesh(3, 'teapot'), '0.07 m') AS mesh;
		INSERT INTO shape_locators SELECT 'default', train_locator(mesh, 'teapot') FROM known;
		SELECT label FROM known, locate(simulate_frame(ARRAY[mesh], 1, '{\"objects\": 1}'))")" teapot "$source: locates"
	ok "$source: the client loads a scene" client load -q files/glb_quantized.glb
	if [ $source = deb_without_cad ]; then
		like "$(client load -q files/wedge.step 2>&1)" 'lacks OpenCASCADE' "$source: a STEP file is refused, with the cause"
	else
		ok "$source: and a STEP file" client load -q files/wedge.step
		is "$(sql "SELECT path FROM catalog_search('meshes', (SELECT min(id) FROM meshes)) JOIN meshes USING (id)")" \
			wedge.step "$source: which a search finds"
	fi
done
finish
