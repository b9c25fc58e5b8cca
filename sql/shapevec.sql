\pset format unaligned
\pset tuples_only on

-- Printed forms
SELECT ' [ 1, 2.5 ,-3e-8,-0 ] '::shapevec, ARRAY[1, 2]::shapevec, ARRAY[0.5]::shapevec;
SELECT vec, shapevec_dims(vec), shapevec_subject(vec), shapevec_encoder(vec), vec::real[]
FROM unnest('{"[3,4]", "mesh:00c1a81dd73fa3ae:half[0.1,65504]", "view:0000000000000001:real[0.1]",
              "mesh:0000000000000001:byte[-3,4]"}'::shapevec[]) vec;

-- No distance is NaN or infinite
SELECT a <=> b, (a <-> b)::numeric::text::float8
FROM (VALUES ('[0,0]'::shapevec, '[3,4]'::shapevec), ('[0,0]', '[0,0]'), ('[3e38,0]', '[-3e38,0]'),
             ('[1e-40,0]', '[1e-40,0]'),
             ('view:0000000000000001:half[3,4]', 'view:0000000000000001:real[6,8]')) v (a, b);

-- Bad input
\set VERBOSITY terse
SELECT ''::text::shapevec;
SELECT '[]'::text::shapevec;
SELECT '[1,,2]'::text::shapevec;
SELECT '[1 2]'::text::shapevec;
SELECT '[1,2'::text::shapevec;
SELECT '[1]x'::text::shapevec;
SELECT '[NaN]'::text::shapevec;
SELECT '[1e39]'::text::shapevec;
SELECT 'view:12:half[1]'::text::shapevec;
SELECT 'view:0000000000000001:int[1]'::text::shapevec;
SELECT 'view:0000000000000001:half[1e5]'::text::shapevec;
SELECT 'view:0000000000000001:byte[128]'::text::shapevec;
SELECT 'view:0000000000000001:byte[0.5]'::text::shapevec;
SELECT '{}'::real[]::shapevec;
SELECT '{1,NULL}'::real[]::shapevec;
SELECT '{{1},{2}}'::real[]::shapevec;
SELECT '{1e300}'::float8[]::shapevec;
SELECT array_fill(0::real, '{1048577}')::shapevec;

-- Vectors that do not belong together
\set VERBOSITY default
SELECT '[1]'::shapevec <=> '[1,2]';
SELECT '[1]'::shapevec <-> 'view:0000000000000001:half[1]';
SELECT 'view:0000000000000002:half[1]'::shapevec <=> 'view:0000000000000001:half[1]';
SELECT 'mesh:0000000000000001:half[1]'::shapevec <=> 'view:0000000000000001:half[1]';
