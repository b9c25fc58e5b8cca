-- A line for each table that stored.sql makes, and for answers computed from them anew.
SET search_path = '';
SET enable_seqscan = off;
SELECT 'encoders', count(*), md5(string_agg(t::text, '' ORDER BY name)) FROM "3D shapes".shape_encoders t;
SELECT 'classifiers', count(*), md5(string_agg(t::text, '' ORDER BY name))
FROM "3D shapes".shape_classifiers t;
SELECT 'parts', count(*), md5(string_agg(t::text, '' ORDER BY id)) FROM public.parts t;
SELECT 'scans', count(*), md5(string_agg(t::text, '' ORDER BY id)) FROM public.scans t;
SELECT 'others', count(*), md5(string_agg(t::text, '' ORDER BY id)) FROM public.others t;
SELECT 'decisions', string_agg(classify || "3D shapes".best_label(pool), ' ' ORDER BY part)
FROM public.decisions;
SELECT 'scores', md5(string_agg("3D shapes".scores(depth)::text, '' ORDER BY id)) FROM public.scans;
SELECT 'by area', string_agg(id::text, ' ' ORDER BY id) FROM public.parts WHERE "3D shapes".mesh_area(mesh) > 0;
SELECT 'by vector', string_agg(id::text, ' ' ORDER BY id) FROM public.parts
WHERE ("3D shapes".embed(mesh)::real[])[1] > -1;
