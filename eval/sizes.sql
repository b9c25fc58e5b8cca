-- Whether mesh_diff tells catalogue parts of different dimensions apart. It compares every two parts
-- whose tight boxes agree to 5% on each side, one of them turned and moved, and lists those that it
-- calls the same or mirrored, with how far their measures differ.
--
--   psql -v dir=/data/cad-parts/freecad [-v pattern=REGEX] -f eval/sizes.sql
\if :{?pattern} \else \set pattern 'ISO4762 Hex|Washers/|DIN1025|Square Hollow' \endif
\ir lib/parts.sql

CREATE TEMP TABLE measured AS
SELECT id, path, mesh, mesh_size(mesh) AS size, mesh_area(mesh) AS area, mesh_volume(mesh) AS volume FROM parts;

CREATE TEMP TABLE pairs AS
SELECT a.id AS a, b.id AS b FROM measured a JOIN measured b
ON a.id < b.id AND greatest(abs(ln(a.size[1] / b.size[1])), abs(ln(a.size[2] / b.size[2])),
                            abs(ln(a.size[3] / b.size[3]))) < 0.05;

CREATE TEMP TABLE verdicts AS
SELECT pairs.*, relation, largest
FROM pairs, mesh_diff((SELECT mesh FROM parts WHERE id = a), pg_temp.moved((SELECT mesh FROM parts WHERE id = b), b));

SELECT regexp_replace(a.path, '.*/', '') AS a, regexp_replace(b.path, '.*/', '') AS b, relation,
       round(largest::numeric, 4) AS largest, eval.percent(b.volume / a.volume - 1) AS "volume differs, %"
FROM verdicts v JOIN measured a ON a.id = v.a JOIN measured b ON b.id = v.b
WHERE relation IN ('same', 'mirrored') ORDER BY abs(b.volume / a.volume - 1) DESC, a.path, b.path;

SELECT (SELECT count(*) FROM parts) AS parts, relation, count(*) AS pairs FROM verdicts GROUP BY relation ORDER BY relation;
