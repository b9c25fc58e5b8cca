-- The temporary table cases: what eval/pieces.c makes of each of the parts, for the kinds in :kinds.
\if :{?cutter} \else \set cutter build/eval/pieces \endif
\set meshes `mktemp`
\setenv MESHES :meshes
\setenv CUTTER :cutter
\setenv KINDS :kinds
CREATE TEMP TABLE cases (id bigint, kind text, mesh mesh, cloud point_cloud, motion float8[]);
\copy (SELECT id, mesh FROM parts) TO PROGRAM 'cat >"$MESHES"'
\copy cases FROM PROGRAM '"$CUTTER" $KINDS <"$MESHES" && rm "$MESHES"'
