-- Trains on the PSB-Rich meshes, and compares clean views of the test meshes with simulated Kinect
-- frames of them: in perspective, off-centre, with noise, shadows, holes and stray pixels.
--
--   make build/eval/kinect_frames
--   psql -v dir=/data/psb [-v options='{...}'] [-v test_views=10] -f eval/psb_sensor.sql
\set train_on meshes
\set roll random
\if :{?test_views} \else \set test_views 10 \endif
\if :{?simulator} \else \set simulator build/eval/kinect_frames \endif
\ir lib/protocol.sql

CREATE TEMP TABLE frames (shape bigint, depth depth_image);
CREATE TEMP TABLE tested AS SELECT * FROM eval.members(:'protocol', 'test');
\set meshes `mktemp`
\setenv MESHES :meshes
\setenv SIMULATOR :simulator
\setenv VIEWS :test_views
\copy (SELECT shape, mesh FROM tested) TO PROGRAM 'cat >"$MESHES"' (FORMAT binary)
\copy frames FROM PROGRAM '"$SIMULATOR" "$VIEWS" <"$MESHES" && rm "$MESHES"' (FORMAT binary)

CREATE TEMP TABLE model AS SELECT eval.train(:'protocol', :'options') AS classifier;

-- A frame that is refused, as one of a few scattered pixels is, counts as wrong.
CREATE FUNCTION pg_temp.try_predict(frame depth_image, model shape_classifier) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    RETURN predict(frame, model);
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END $$;

SELECT 'clean views' AS input, count(*) AS views, 0 AS refused,
       eval.percent(accuracy(label, predict(depth, (TABLE model)))) AS one_view
FROM eval.views(:'protocol', 'test')
UNION ALL
SELECT 'simulated frames', count(*), count(*) - count(predicted), eval.percent(accuracy(label, predicted))
FROM frames JOIN tested USING (shape), pg_temp.try_predict(depth, (TABLE model)) predicted;
