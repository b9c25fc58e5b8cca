#!/usr/bin/env bash
# What pgshape load takes: single files, archives, patterns, units, and files that refer to others.
. test/server/client.bash

# gltf FILE URI writes a triangle whose corners are in another file.
gltf() {
	mkdir -p "$(dirname "$1")"
	cat >"$1" <<END
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "images": [{"uri": "skin.png"}],
 "buffers": [{"uri": "$2", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]}
END
}

# corners FILE AREA writes (0, 0, 0), (2, 0, 0) and (0, AREA, 0) as floats, for an area of 2 or 8.
corners() {
	mkdir -p "$(dirname "$1")"
	save "$1" "decode(repeat('00', 15) || '40' || repeat('00', 15) || '$(($2 == 2 ? 40 : 41))00000000', 'hex')"
}

# step FILE ENTITIES writes a STEP file of the product #8, whose shape is #11, with these in addition.
step() {
	mkdir -p "$(dirname "$1")"
	cat >"$1" <<END
ISO-10303-21;
HEADER; FILE_DESCRIPTION((''),'2;1'); FILE_NAME('','',(''),(''),'','',''); FILE_SCHEMA(('AUTOMOTIVE_DESIGN')); ENDSEC;
DATA;
#1=APPLICATION_CONTEXT(''); #2=PRODUCT_CONTEXT('',#1,''); #3=PRODUCT_DEFINITION_CONTEXT('',#1,'design');
#4=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.));
#5=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#4))REPRESENTATION_CONTEXT('',''));
#6=PRODUCT('p','p','',(#2)); #7=PRODUCT_DEFINITION_FORMATION('','',#6); #8=PRODUCT_DEFINITION('','',#7,#3);
#9=PRODUCT_DEFINITION_SHAPE('','',#8); #10=SHAPE_DEFINITION_REPRESENTATION(#9,#11);
$2
ENDSEC;
END-ISO-10303-21;
END
}

# step_part FILE AREA
step_part() {
	step "$1" "#11=TESSELLATED_SHAPE_REPRESENTATION('',(#13),#5);
		#12=COORDINATES_LIST('',3,((0.,0.,0.),(2.,0.,0.),(0.,$2.,0.)));
		#13=TRIANGULATED_SURFACE_SET('',#12,3,(),(),((1,2,3)));"
}

# step_link FILE NAME: the product's shape is in the file of that name.
step_link() {
	step "$1" "#11=SHAPE_REPRESENTATION('',(),#5); #12=DOCUMENT_TYPE('geometry');
		#13=DOCUMENT_FILE ( '$2','','',#12,'',\$); #14=APPLIED_DOCUMENT_REFERENCE(#13,'',(#8));"
}

areas() {
	rows "SELECT path, mesh_area(mesh) FROM $1 ORDER BY path"
}

tetrahedron lib/a.obj 1 && tetrahedron lib/b.OBJ 2 && tetrahedron lib/old/c.obj 3 && tetrahedron lib/new/old.obj 4
tetrahedron lib/bare 5
is "$(client load lib/a.obj lib/bare lib/a.obj -t single) $(volumes single)" '2 loaded, 0 unchanged, 0 failed a.obj|1 bare|5' 'single files'
like "$(client load lib -t single)" '^3 loaded, 1 unchanged' "they share their folder's rows"
like "$(client load lib/a.obj lib/old --folder x)" 'status 2' '--folder is for one folder'

selected() {
	sql 'DROP TABLE IF EXISTS some_files'
	pgshape load lib -t some_files -q "$@" && rows 'SELECT path FROM some_files ORDER BY path'
}
is "$(selected --include '[ab].obj')" 'a.obj b.OBJ' '--include, in any letter case'
is "$(selected --include old/ --include 'a.*')" 'a.obj old/c.obj' 'a pattern takes a whole folder'
is "$(selected --exclude 'old*')" 'a.obj b.OBJ' '--exclude, at any depth'
is "$(selected --include '**/*.obj' --exclude './old*')" 'a.obj b.OBJ new/old.obj' 'a slash ties a pattern to the top'
like "$(client load lib --include '*.stp')" 'no mesh files.*--include.*status 1' 'patterns that leave nothing'

cp "$project"/test/meshes/3mf_inch.3mf lib
pgshape load lib -t units --unit mm --exclude old --exclude new -q
tetrahedron lib/b.OBJ 6
pgshape load lib -t units --include '*.3mf' --include 'b.*' -q
is "$(rows 'SELECT path, mesh_unit(mesh) FROM units ORDER BY path')" '3mf_inch.3mf|inch a.obj|millimeter b.OBJ|millimeter' \
	'--unit serves files that state none, and is remembered'

tetrahedron packed/a.obj 1 && gzip packed/a.obj
head -n 4 lib/old/c.obj | gzip >packed/two.obj.gz && tail -n 4 lib/old/c.obj | gzip >>packed/two.obj.gz
head -c 40 packed/a.obj.gz >packed/cut.obj.gz
echo notes | gzip >packed/notes.txt.gz
tetrahedron inner/gears/b.obj 2 && tetrahedron inner/__MACOSX/b.obj 9 && cp packed/a.obj.gz inner
ln -s /nowhere.obj inner/link.obj
(cd inner && zip -q deep.zip a.obj.gz && zip -qry ../packed/kit.zip .)
like "$(pgshape load packed -t packed --labels 2>&1)" \
	'cut.obj.gz: gzip file is truncated.*4 loaded, 0 unchanged, 1 failed, 1 of other.*1 ZIP file within' 'gzip and ZIP files in a folder'
is "$(volumes packed) $(rows 'SELECT DISTINCT label FROM packed WHERE label > $$$$')" \
	'a.obj.gz|1 cut.obj.gz| kit.zip/a.obj.gz|1 kit.zip/gears/b.obj|2 two.obj.gz|3 kit' 'give a row for each model'
pgshape load packed/kit.zip -t kit --labels -q
is "$(rows 'SELECT path, label FROM kit ORDER BY path')" 'a.obj.gz| gears/b.obj|gears' 'a ZIP file stands for a folder'
tetrahedron inner/gears/b.obj 3 && (cd inner && zip -q ../packed/kit.zip gears/b.obj)
like "$(client load packed/kit.zip -t kit)" '^1 loaded, 1 unchanged' 'only its changed members are sent'
pgshape export unpacked -t kit -q
is "$(files_in unpacked)" './a.stl ./gears/b.stl' 'export drops .gz with the old extension'
truncate -s -30 packed/kit.zip
like "$(client load packed -t packed)" 'could not list.*kit.zip.*status 1' 'a ZIP file that is cut short'
is "$(sql 'SELECT count(mesh) FROM packed')" 4 'costs no value'
frame frames/a.pgm 500 && gzip frames/a.pgm && zip -qr frames.zip frames
pgshape load frames.zip -k depth -q
is "$(cameras depth_images)" 'frames/a.pgm.gz||0.5' 'depth images come packed too'

mkdir clouds && printf '%s\n' '0 0 1' '2 0 1' '0 3 1' '0 0 5' >clouds/a.xyz && echo junk >clouds/b.ply
like "$(client load clouds -k cloud --unit mm)" '^1 loaded, 0 unchanged, 1 failed' 'point clouds'
like "$(client load clouds -k cloud -o view=sideways)" 'view.*status 1' 'a wrong option of theirs'
pgshape export clouds-out -k cloud --format xyz -q
is "$(xargs <clouds-out/a.xyz)" '0 0 1 2 0 1 0 3 1 0 0 5' 'they are exported as they came'
like "$(client export clouds-out -t point_clouds --thumbnails)" '^1 written' 'and as thumbnails'
sql "CREATE TABLE sparse AS SELECT n AS path, CASE WHEN n IN (1, 3, 4, 6) THEN cloud_from_arrays('{{1,2,3}}') ELSE cloud END AS cloud
	FROM point_clouds, generate_series(1, 6) n WHERE cloud IS NOT NULL"
like "$(client export sparse-out -t sparse --thumbnails | xargs) $(files_in sparse-out)" \
	'1.png: point cloud is not a surface.*3.png.*4.png.*6.png.*status 1\) ./2.png ./5.png$' 'a row that gives no file is named, and the rest are written'
sql 'CREATE TABLE unitless AS SELECT n AS path, generate_mesh(n) AS mesh FROM generate_series(1, 3) n'
notices() {
	PGOPTIONS='' pgshape export plates -t unitless --format 3mf "$@" 2>&1 | grep -c 'has no unit' || :
}
is "$(notices) $(notices --quiet)" '1 0' 'a notice for each row is shown once, or with --quiet not at all'

mkdir bad
truncate -s 50M huge.stl && zip -q bad/bomb.zip huge.stl lib/a.obj && gzip <huge.stl >bad/bomb.stl.gz
zip -q0 bad/damaged.zip lib/a.obj && LC_ALL=C sed -i 's/v 2 0 0/v 4 0 0/' bad/damaged.zip
pgshape load bad -t bad -q
like "$(rows 'SELECT path, error FROM bad ORDER BY path')" \
	'^bomb.stl.gz.file unpacks to more.*huge.stl.file unpacks to more.*a.obj\| damaged.zip/lib/a.obj.*damaged$' 'bombs and damaged members fail alone'
(cd inner && zip -q ../up.zip ../lib/a.obj gears/b.obj)
like "$(client load up.zip -t up) $(volumes up)" 'leads out.*status 1\) gears/b.obj\|3$' 'a member whose name leads out'
tetrahedron clash/$'\xe9.obj' 1 && tetrahedron 'clash/\xe9.obj' 2
like "$(client load clash -t clash)" 'two files have this path.*status 1' 'two files that would share a row'

mkdir cad
for name in a.SLDPRT b.sldprt c.sldasm d.f3d; do echo 'native data' >cad/$name; done
tetrahedron cad/misnamed.wrl 1
for when in first second; do
	like "$(pgshape load cad -t cad 2>&1 | tail -n +2)" \
		$'^3 SolidWorks files cannot be read[^\n]*\n1 Fusion file cannot be read[^\n]*$' "a line for each unreadable format, the $when time"
done
is "$(sql 'SELECT count(mesh), count(error) FROM cad')" '1|4' 'a misnamed file still loads'

corners "scene/data/two words.bin" 2 && corners scene/models/moved.bin 2
gltf scene/models/up.gltf '../data/two%20words.bin'
gltf scene/models/case.gltf '..\\DATA\\Two Words.BIN'
gltf scene/models/moved.gltf 'C:/Users/me/moved.bin'
gltf scene/models/late.gltf late.bin
pgshape load scene -t scene -q
is "$(areas scene)" 'models/case.gltf|2 models/late.gltf| models/moved.gltf|2 models/up.gltf|2' 'glTF files with their buffers'
like "$(sql 'SELECT error FROM scene')" 'late.bin' 'a missing one is named'
like "$(client load scene -t scene)" '^0 loaded, 4 unchanged, 0 failed' 'they are sent once'
corners "scene/data/two words.bin" 8 && corners scene/models/late.bin 2 && gzip scene/models/late.{bin,gltf}
gunzip scene/models/late.gltf.gz
like "$(client load scene -t scene)" '^3 loaded, 1 unchanged' 'a buffer that changes or arrives is a change'
expected='models/case.gltf|8 models/late.gltf|2 models/moved.gltf|2 models/up.gltf|8'
is "$(areas scene)" "$expected" 'of each file that refers to it'
(cd scene && zip -qr ../scene.zip .)
pgshape load scene.zip -t zipped -q
is "$(areas zipped)" "$expected" 'the same from a ZIP file'
rm scene/models/moved.bin
like "$(client load scene -t scene) $(areas scene)" ' 1 failed.*moved.gltf\|2' 'a buffer that is gone costs no value'

step_part "plant/parts/l'écrou.stp" 2
step_link plant/parts/sub.stp $'l\'\'\\X2\\00E9\\X0\\cr\nou.stp'
step_link plant/top.stp parts/SUB.STP
iconv -f UTF-8 -t UTF-16 plant/top.stp >utf16 && mv utf16 plant/top.stp
step_link plant/circle.stp circle.stp
pgshape load plant -t plant --exclude parts -q
is "$(areas plant)" 'circle.stp| top.stp|2' 'a STEP assembly, through two levels of files that are excluded themselves'
step_part "plant/parts/l'écrou.stp" 8
pgshape load plant/top.stp -t plant -q
is "$(areas plant)" 'circle.stp| top.stp|8' 'a change at the bottom reaches the top'
zip -qr plant.zip plant && pgshape load plant.zip -t plant_zip --include top.stp -q
is "$(areas plant_zip)" 'plant/top.stp|8' 'and from a ZIP file'

corners outside/secret.bin 2 && corners yard/.private/key.bin 2 && corners yard-next/secret.bin 2
ln -s ../outside yard/door && ln -s ../outside/secret.bin yard/link.bin && ln -s ../yard-next/secret.bin yard/next.bin
mkfifo yard/pipe.bin
n=0
for uri in ../outside/secret.bin %2e%2e/outside/secret.bin '..\\outside\\secret.bin' a/../../outside/secret.bin \
	"$work/outside/secret.bin" "file://$work/outside/secret.bin" door/secret.bin link.bin next.bin .private/key.bin pipe.bin; do
	gltf "yard/$((n += 1)).gltf" "$uri"
done
zip -qj yard/inner.zip yard/1.gltf
pgshape load yard -t yard -q
is "$(sql "SELECT count(mesh), count(*) FILTER (WHERE error ~ 'outside file') FROM yard")" '0|12' 'nothing outside the folder, or hidden, is sent'
finish
