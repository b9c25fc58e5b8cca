-- Writes the demo's results to :page, as one HTML file with its pictures inside.
CREATE FUNCTION figure(png bytea, caption text, note text, class text DEFAULT '') RETURNS text
RETURN format('<figure class="%s"><img alt="%s" src="data:image/png;base64,%s">'
              '<figcaption>%2$s <small>%4$s</small></figcaption></figure>',
              class, caption, encode(png, 'base64'), note);

SELECT format($html$<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pgshape demo</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2.5rem 0 0 }
pre { padding: .6rem .9rem; overflow-x: auto }
pre, figure { background: #8881; border-radius: .5rem }
.row { display: grid; grid-template-columns: repeat(auto-fill, minmax(8.5rem, 1fr)); gap: .5rem; margin: .5rem 0 }
.wide { grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr)) }
figure { margin: 0; padding: .5rem; text-align: center }
img { width: 100%% }
small { opacity: .65 }
.query { background: #48d3; font-weight: 600 }
.wrong { background: #d443 }
</style>
<h1>pgshape demo</h1>
<p>PostgreSQL made every shape, answer and picture on this page.</p>
<h2>Find similar shapes</h2>
<p>Each row starts with a tilted shape that is not in the catalog. Its nearest of %s shapes follow,
with their distances. Nothing was trained.</p>
<pre>SELECT * FROM catalog ORDER BY vec &lt;=&gt; embed(query) LIMIT 6;</pre>
%s
<h2>Recognise a depth image</h2>
<p>One view of an unseen shape of each kind, with the classifier's answer and its probability. A
wrong answer is red.</p>
<pre>SELECT predict(depth, 'demo') FROM scans;</pre>
<div class="row">%s</div>
<h2>Locate parts in clutter</h2>
<p>Simulated frames of known parts among unknown things: on a table, and in a bin under a stereo
camera that blurs. Each part that was found has its pixels in colour, and the outline of its mesh.</p>
<pre>SELECT label, pose, score FROM locate(depth, 'demo');</pre>
<div class="row wide">%s</div>
</html>$html$,
    (SELECT count(*) FROM catalog),
    (SELECT string_agg(format('<div class="row">%s%s</div>', figure(thumbnail(mesh), 'query', '', 'query'), found),
                       E'\n' ORDER BY family)
     FROM queries, LATERAL (
         SELECT string_agg(figure(thumbnail(generate_mesh(seed, family)), family, to_char(distance, '0.00')),
                           '' ORDER BY distance) AS found
         FROM hits WHERE query = queries.family) nearest),
    (SELECT string_agg(figure(thumbnail(depth), label, to_char(100 * probability, '990"%"'),
                              CASE WHEN label <> family THEN 'wrong' END), '' ORDER BY family)
     FROM (SELECT DISTINCT ON (family) * FROM scans ORDER BY family, seed, view) scan,
          LATERAL (SELECT * FROM ranking(scores(depth, 'demo')) LIMIT 1) best),
    (SELECT string_agg(figure(locate_picture(depth, 'demo'), layout, names), '' ORDER BY layout DESC)
     FROM frames, LATERAL (SELECT string_agg(ordinality || ' ' || label, ', ' ORDER BY ordinality) AS names
                           FROM located WHERE layout = frames.layout) found))
\g (format=unaligned tuples_only) :page
