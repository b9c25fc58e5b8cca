-- A run trains a classifier under a protocol and keeps the scores of every test view, so that
-- pooling, fusion and confusion matrices need no more training.

CREATE TABLE IF NOT EXISTS eval.runs (
    run integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    protocol jsonb NOT NULL, -- see protocol.sql
    options jsonb NOT NULL,  -- of train_classifier()
    info jsonb,              -- model_info() of the classifier
    cpu_seconds numeric,
    peak_mb numeric,         -- the backend's resident memory, shared buffers included
    UNIQUE (protocol, options)
);

CREATE TABLE IF NOT EXISTS eval.scores (
    run integer REFERENCES eval.runs ON DELETE CASCADE,
    shape bigint,
    view integer,            -- from 0, in shuffled order
    label text NOT NULL,
    scores shape_scores,
    PRIMARY KEY (run, shape, view)
);

-- Both are NULL on a system without Linux's /proc.
CREATE OR REPLACE FUNCTION eval.cpu_seconds() RETURNS numeric LANGUAGE sql AS $$
    SELECT (field[12]::numeric + field[13]::numeric) / 100
    FROM string_to_array(split_part(pg_read_file('/proc/self/stat', 0, 4096, true), ') ', -1), ' ') field
$$;

CREATE OR REPLACE FUNCTION eval.peak_mb() RETURNS numeric LANGUAGE sql AS $$
    SELECT round(substring(pg_read_file('/proc/self/status', 0, 8192, true)
                           FROM 'VmHWM:\s*(\d+)')::numeric / 1024)
$$;

-- With "validate", half of each class's training meshes stand in for the test split.
CREATE OR REPLACE FUNCTION eval.members(protocol jsonb, side text)
RETURNS TABLE (shape bigint, label text, mesh mesh) LANGUAGE sql STABLE AS $$
    SELECT id, label, mesh
    FROM (SELECT *, row_number() OVER (PARTITION BY label, split ORDER BY id) % 2 = 1 AS odd
          FROM eval.shapes
          WHERE protocol->'folders' ? folder AND class_size >= (protocol->'min_class')::integer
            AND mesh IS NOT NULL) shapes
    WHERE CASE WHEN (protocol->'validate')::boolean THEN split = 'train' AND odd = (side = 'train')
               ELSE split = side END
$$;

-- Rendered as they are read, and never stored. Each mesh has its own viewpoints.
CREATE OR REPLACE FUNCTION eval.views(protocol jsonb, side text)
RETURNS TABLE (shape bigint, label text, view integer, depth depth_image) LANGUAGE sql STABLE AS $$
    SELECT shape, label, (rendered).view, (rendered).depth
    FROM (SELECT shape, label,
                 render_views(mesh, views => (protocol->(side || '_views'))::integer,
                              size => (protocol->'size')::integer,
                              seed => shape, roll => protocol->>'roll',
                              up => protocol->>'up', layout => protocol->>'layout') AS rendered
          FROM eval.members(protocol, side)) views
$$;

CREATE OR REPLACE FUNCTION eval.train(protocol jsonb, options jsonb)
RETURNS shape_classifier LANGUAGE sql AS $$
    SELECT CASE protocol->>'train_on'
        WHEN 'views' THEN (SELECT train_classifier(depth, label, options, shape::text)
                           FROM eval.views(protocol, 'train'))
        WHEN 'meshes' THEN (SELECT train_classifier(mesh, label, options, shape::text)
                            FROM eval.members(protocol, 'train'))
    END
$$;

-- Each decision pools this many views of a mesh. No view is used twice.
CREATE OR REPLACE FUNCTION eval.decisions(run integer, views integer, pooling text DEFAULT 'average')
RETURNS TABLE (label text, predicted text) LANGUAGE sql STABLE AS $$
    SELECT label, best_label(pool(scores, pooling)) FROM eval.scores s WHERE s.run = decisions.run
    GROUP BY shape, label, view / views HAVING count(*) = views
$$;

CREATE OR REPLACE FUNCTION eval.percent_right(run integer, views integer DEFAULT 1,
                                              pooling text DEFAULT 'average')
RETURNS numeric LANGUAGE sql STABLE AS $$
    SELECT eval.percent(accuracy(label, predicted)) FROM eval.decisions(run, views, pooling)
$$;

CREATE OR REPLACE FUNCTION eval.run_of(protocol jsonb, options jsonb) RETURNS integer
LANGUAGE sql STABLE AS $$
    SELECT run FROM eval.runs r WHERE r.protocol = run_of.protocol AND r.options = run_of.options
$$;

CREATE OR REPLACE FUNCTION eval.run_one(protocol jsonb, options jsonb) RETURNS eval.runs
LANGUAGE plpgsql AS $$
DECLARE
    started numeric := eval.cpu_seconds();
    classifier shape_classifier := eval.train(protocol, options);
    result eval.runs;
BEGIN
    IF classifier IS NULL THEN
        RAISE 'nothing to train on' USING HINT = 'train_on is ''views'' or ''meshes''.';
    END IF;
    RAISE INFO '  trained in % s of CPU; testing', round(eval.cpu_seconds() - started, 1);
    INSERT INTO eval.runs (protocol, options, info)
    VALUES (protocol, options, model_info(classifier)) RETURNING * INTO result;

    INSERT INTO eval.scores
    SELECT result.run, shape,
           row_number() OVER (PARTITION BY shape ORDER BY hashint8extended(shape, view)) - 1,
           label, scores
    FROM (SELECT shape, view, label, scores(depth, classifier)
          FROM eval.views(protocol, 'test') OFFSET 0) tested;

    UPDATE eval.runs SET cpu_seconds = round(eval.cpu_seconds() - started, 1), peak_mb = eval.peak_mb()
    WHERE run = result.run RETURNING * INTO result;
    RETURN result;
END $$;

-- Makes the runs that are not yet in eval.runs, and commits each.
CREATE OR REPLACE PROCEDURE eval.run(protocol jsonb, VARIADIC recipes jsonb[]) LANGUAGE plpgsql AS $$
DECLARE
    result eval.runs;
BEGIN
    FOR i IN 1 .. cardinality(recipes) LOOP
        CONTINUE WHEN eval.run_of(protocol, recipes[i]) IS NOT NULL;
        RAISE INFO 'run % of %: %', i, cardinality(recipes), recipes[i];
        result := eval.run_one(protocol, recipes[i]);
        COMMIT;
        RAISE INFO '  % percent right; % s of CPU', eval.percent_right(result.run), result.cpu_seconds;
    END LOOP;
END $$;

-- What to print beside a figure.
CREATE OR REPLACE FUNCTION eval.describe(protocol jsonb) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format('%s classes; %s training meshes%s, %s %s meshes x %s views; roll %s',
                  count(DISTINCT label), count(*),
                  CASE protocol->>'train_on' WHEN 'views'
                      THEN format(' x %s views', protocol->'train_views') END,
                  (SELECT count(*) FROM eval.members(protocol, 'test')),
                  CASE WHEN (protocol->'validate')::boolean THEN 'validation' ELSE 'test' END,
                  protocol->'test_views', protocol->>'roll')
    FROM eval.members(protocol, 'train')
$$;
