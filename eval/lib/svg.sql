-- Figures as SVG text. A script saves one in the folder :out with
--
--   SELECT eval.line_plot(...) \g (format=unaligned tuples_only=on) :out/name.svg
\if :{?out} \else \set out results \endif
\set made `mkdir -p -- :'out'`

CREATE OR REPLACE FUNCTION eval.svg_text(x float8, y float8, anchor text, content text,
                                         attributes text DEFAULT '')
RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT format(E'<text x="%s" y="%s" text-anchor="%s"%s>%s</text>\n', round(x), round(y), anchor,
                  attributes, replace(replace(replace(content, '&', '&amp;'), '<', '&lt;'), '>', '&gt;'))
$$;

CREATE OR REPLACE FUNCTION eval.svg(width float8, height float8, title text, note text, body text)
RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT format(E'<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" '
                  'viewBox="0 0 %1$s %2$s" font-family="sans-serif" font-size="12">\n'
                  '<rect width="%1$s" height="%2$s" fill="white"/>\n%3$s%4$s%5$s</svg>', width, height,
                  eval.svg_text(16, 24, 'start', title, ' font-size="15" font-weight="bold"'),
                  eval.svg_text(16, 42, 'start', note, ' fill="#555"'), body)
$$;

-- Evenly spaced round numbers that enclose the range.
CREATE OR REPLACE FUNCTION eval.ticks(low numeric, high numeric, whole boolean DEFAULT false)
RETURNS numeric[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT trim_scale(i * step)
                 FROM generate_series(floor(low / step),
                                      greatest(ceil(high / step), floor(low / step) + 1)) i)
    FROM coalesce(nullif(high - low, 0) / 8, 1) least_step,
         LATERAL (SELECT greatest(min(step), whole::integer) AS step
                  FROM unnest(ARRAY[1, 2, 5, 10]) digit,
                       CAST(digit || 'e' || floor(log(least_step)) AS numeric) step
                  WHERE step >= least_step) chosen
$$;

-- Where a value falls between the first tick and the last, in pixels.
CREATE OR REPLACE FUNCTION eval.place(value numeric, ticks numeric[], first integer, last integer)
RETURNS numeric LANGUAGE sql IMMUTABLE
RETURN round(first + (last - first) * (value - ticks[1]) / (ticks[cardinality(ticks)] - ticks[1]), 1);

-- One curve for each series. The arrays hold one item for each point.
CREATE OR REPLACE FUNCTION eval.line_plot(title text, note text, x_name text, y_name text,
                                          series text[], xs numeric[], ys numeric[])
RETURNS text LANGUAGE sql IMMUTABLE AS $$
    WITH points AS (
        SELECT * FROM unnest(series, xs, ys) WITH ORDINALITY p (name, x, y, n) WHERE y IS NOT NULL
    ), axes AS (
        SELECT eval.ticks(min(x), max(x), bool_and(x = round(x))) AS across,
               eval.ticks(min(y), max(y)) AS up
        FROM points
    ), curves AS (
        SELECT name, row_number() OVER (ORDER BY min(n)) AS number,
               string_agg(eval.place(x, across, 76, 526) || ',' || eval.place(y, up, 350, 60), ' '
                          ORDER BY x) AS path
        FROM points, axes GROUP BY name
    )
    SELECT eval.svg(720, 404, title, note, concat(
        (SELECT string_agg(format('<path d="M%s 60V350" stroke="#ddd"/>', x)
                           || eval.svg_text(x, 368, 'middle', tick::text), '')
         FROM unnest(across) tick, eval.place(tick, across, 76, 526) x),
        (SELECT string_agg(format('<path d="M76 %sH526" stroke="#ddd"/>', y)
                           || eval.svg_text(68, y + 4, 'end', tick::text), '')
         FROM unnest(up) tick, eval.place(tick, up, 350, 60) y),
        eval.svg_text(301, 390, 'middle', x_name),
        eval.svg_text(-205, 22, 'middle', y_name, ' transform="rotate(-90)"'),
        (SELECT string_agg(format('<path d="M%s M540 %sh20" fill="none" stroke="%s" stroke-width="2" '
                                  'stroke-linejoin="round"/>', path, 46 + 20 * number,
                                  ('{#0072b2,#d55e00,#009e73,#cc79a7,#e69f00,#56b4e9}'::text[])
                                      [(number - 1) % 6 + 1])
                           || eval.svg_text(566, 50 + 20 * number, 'start', name), '' ORDER BY number)
         FROM curves)))
    FROM axes
$$;

-- A row for each true class, in percent of its decisions; shares under 1% are left blank.
CREATE OR REPLACE FUNCTION eval.confusion_plot(title text, note text, truths text[], predictions text[])
RETURNS text LANGUAGE sql IMMUTABLE AS $$
    WITH classes AS (
        SELECT name, 126 + 24 * row_number() OVER (ORDER BY name) AS at
        FROM unnest(truths || predictions) name WHERE name IS NOT NULL GROUP BY name
    ), cells AS (
        SELECT truth, predicted, count(*) / sum(count(*)) OVER (PARTITION BY truth) AS share
        FROM unnest(truths, predictions) d (truth, predicted) GROUP BY truth, predicted
    )
    SELECT eval.svg(greatest(max(at) + 40, 640), max(at) + 56, title, note, concat(
        string_agg(eval.svg_text(144, at + 32, 'end', name)
                   || eval.svg_text(-160, at + 16, 'start', name, ' transform="rotate(-90)"'), ''),
        eval.svg_text(16, 150, 'start', 'true \ predicted', ' fill="#555"'),
        format('<path d="M150 166H%sV%sH150z" fill="none" stroke="#ccc"/>', max(at) + 24, max(at) + 40),
        (SELECT string_agg(format('<rect x="%s" y="%s" width="24" height="24" fill="#0060a0" '
                                  'opacity="%s"/>', p.at, t.at + 16, round(sqrt(share), 2))
                           || eval.svg_text(p.at + 12, t.at + 32, 'middle', round(100 * share)::text,
                                            ' font-size="10"'
                                            || CASE WHEN share > 0.4 THEN ' fill="white"' ELSE '' END), '')
         FROM cells JOIN classes t ON t.name = truth JOIN classes p ON p.name = predicted
         WHERE share >= 0.01)))
    FROM classes
$$;

-- A row of PNG thumbnails for each label.
CREATE OR REPLACE FUNCTION eval.gallery(title text, note text, labels text[], pngs bytea[])
RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT eval.svg(greatest(max(x) + 112, 640), max(y) + 112, title, note, string_agg(
        CASE WHEN x = 150 THEN eval.svg_text(144, y + 52, 'end', label) ELSE '' END
        || format(E'<image x="%s" y="%s" width="96" height="96" href="data:image/png;base64,%s"/>\n',
                  x, y, translate(encode(png, 'base64'), E'\n', '')), ''))
    FROM (SELECT *, 50 + 100 * row_number() OVER (PARTITION BY label) AS x,
                 100 * dense_rank() OVER (ORDER BY label) - 44 AS y
          FROM unnest(labels, pngs) t (label, png)) placed
$$;
