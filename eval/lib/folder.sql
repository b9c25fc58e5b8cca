-- Makes :dir a full path, since the server that reads it has another working folder.
\if :{?dir}
\else
    DO $$ BEGIN RAISE 'no folder given' USING HINT = 'Run psql with -v dir=FOLDER.'; END $$;
\endif
\set dir `realpath -m -- :'dir'`
