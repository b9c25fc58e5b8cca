#!/usr/bin/env bash
# The importer through SQL: real files, and then a stand-in that crashes, hangs, floods and lies.
. "$(dirname "$0")/lib.sh"

models=/usr/share/assimp/models
sql "CREATE TABLE models (path text)"
find $models/{3DS,3MF,AC,AMF,ASE,Collada,DXF,FBX,glTF,glTF2,LWO,MS3D,OBJ,OFF,PLY,STL,X,X3D,invalid} \
	-size -300k -regextype egrep \
	-iregex '.*\.(3ds|3mf|ac|amf|ase|dae|zae|dxf|fbx|gltf|glb|lwo|ms3d|obj|off|ply|stl|x|x3d)' |
	psql -Xq -c 'COPY models FROM STDIN'
sql "CREATE TABLE results AS SELECT path, r.* FROM models, mesh_try_read(pg_read_binary_file(path), path) r"
is "$(sql "SELECT count(mesh) > 150 FROM results")" t "most of Assimp's test models load"
is "$(sql "SELECT path, error FROM results WHERE error !~
	'no faces|is empty|outside file|version 1|infinite|^invalid|damaged or unsupported: LWO|^FBX.*damaged'")" \
	"" "the others get an error that names the cause"
is "$(sql "SELECT path, n FROM results whole, pg_read_binary_file(path) data, generate_series(1, 19) n,
		mesh_try_read(substr(data, 1, length(data) * n / 20)) cut
	WHERE path ~ '/(RotatingCube.3DS|SphereWithLight.ac|sample_subdiv.ac|ThreeCubesGreen.ASE|hierarchy.lwo|twospheres.ms3d|test.x)$'
		AND mesh_triangles(cut.mesh) < mesh_triangles(whole.mesh)")" "" "a file that is cut short gives no smaller mesh"
fails "SELECT mesh_read(substr(data, 1, length(data) * 31 / 60))
	FROM pg_read_binary_file('$models/LWO/LWO2/hierarchy.lwo') data" 'LightWave file is truncated' 'not even between two layers'

start_server own
export PGHOST=$work/own
sql 'CREATE EXTENSION pgshape'
install -m 755 "$BUILD/test/importer/stand_in" "$PGHOST/root$("$PG_CONFIG" --pkglibdir)/pgshape_importer"
checkpointer="SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'"
started=$(sql "$checkpointer")

# after SETTING REQUEST prints the error, and then what the same backend still holds.
after() {
	psql -XqAt 2>&1 <<-SQL
		SELECT pg_backend_pid() AS pid \\gset
		\\setenv BACKEND :pid
		$1;
		SELECT mesh_read('$2', 'fbx');
		\\! echo "children: \$(pgrep -c -P \$BACKEND)"
		RESET statement_timeout;
		SELECT 'alive';
	SQL
}
clean=$'.*children: 0\nalive$'

like "$(after '' crash)" "ERROR:  the importer crashed$clean" 'a crash'
like "$(after '' quit)" "ERROR:  the importer gave no answer$clean" 'an exit'
like "$(after '' flood)" "ERROR:  the importer sent a malformed reply$clean" 'a flood'
like "$(after '' 'boast flood')" "ERROR:  the importer sent a malformed reply$clean" 'a huge size'
like "$(after '' forge)" "ERROR:  invalid mesh$clean" 'a forged mesh'
like "$(after 'SET statement_timeout = 300' hang)" "ERROR: .*statement timeout$clean" 'a hang'
like "$(sql "SELECT (mesh_try_read('crash', 'fbx')).error")" crashed 'mesh_try_read reports a crash'
like "$(after 'SET client_min_messages = notice' notice)" 'NOTICE:  left out something' 'a notice reaches the user, on one line'
fails "SELECT mesh_try_read('unlinked', 'fbx')" 'could not start' 'mesh_try_read raises a missing library'
fails "SET statement_timeout = 300; SELECT mesh_try_read('hang', 'fbx')" timeout \
	'mesh_try_read lets a cancel through'

# stop FUNCTION ends a hanging import from another session, and prints whether the child is gone.
stop() {
	local backend child
	PGAPPNAME=$1 sql "SELECT mesh_read('hang', 'fbx')" >/dev/null 2>&1 &
	wait_for "SELECT count(*) = 1 FROM pg_stat_activity WHERE application_name = '$1' AND state = 'active'"
	backend=$(sql "SELECT pid FROM pg_stat_activity WHERE application_name = '$1'")
	local deadline=$((SECONDS + 120))
	until child=$(pgrep -P "$backend"); do
		((SECONDS < deadline)) || return
		sleep 0.05
	done
	sql "SELECT $1($backend)" >/dev/null
	wait || :
	wait_for "SELECT count(*) = 0 FROM pg_stat_activity WHERE pid = $backend"
	[ -e "/proc/$child" ] || echo gone
}

is "$(stop pg_cancel_backend)" gone 'a cancel reaps the child'
is "$(stop pg_terminate_backend)" gone 'so does the end of the backend'
is "$(sql "$checkpointer")" "$started" 'the server never restarted'

rm "$PGHOST/root$("$PG_CONFIG" --pkglibdir)"/pgshape_{importer,cad} -f
fails "SELECT mesh_try_read('x', 'fbx')" 'could not start' 'mesh_try_read raises a missing importer'
fails "SELECT mesh_try_read('ISO-10303-21;')" OpenCASCADE 'and a build without OpenCASCADE'
finish
