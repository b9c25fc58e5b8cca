-- The statements of sync.c; see common/script.h. The table may have columns of any other name, so
-- those of our own carry their alias.

-- The outermost folder that has rows within the folder $1. Version 0.1.0 gave a file a row in each,
-- and two folders that have such twins stay apart.
-- name: outer_folder
SELECT cut.before
FROM generate_series(2, length($1::text)) slash,
     LATERAL (SELECT left($1, slash - 1) AS before, substr($1, slash + 1) || '/' AS after) cut
WHERE substr($1, slash, 1) = '/'
  AND EXISTS (SELECT FROM @table@ WHERE folder = cut.before AND starts_with(path, cut.after))
  AND NOT EXISTS (SELECT FROM @table@ a JOIN @table@ b ON b.path = cut.after || a.path
                  WHERE a.folder = $1 AND b.folder = cut.before)
ORDER BY slash LIMIT 1;

-- name: entries
SELECT folder, path, label, stamp, digest, @given@ AS marked FROM @table@;

-- With $2, also those of the folders within it, which come last.
-- name: folder_entries
@entries@ WHERE folder = $1 OR $2::boolean AND starts_with(folder, $1 || '/') ORDER BY folder <> $1;

-- Those whose file had one of these sizes with its time, and those of the same folders that have no
-- time on record. Both forms of a stamp start a state with the size and the time.
-- name: entries_by_state
WITH stated AS NOT MATERIALIZED (
    SELECT entry.*, split_part(state, ' ', 1) || ' ' || split_part(state, ' ', 2) AS state
    FROM (@entries@) entry, coalesce(nullif(split_part(stamp, '"state":"', 2), ''), stamp) state),
kept AS (SELECT * FROM stated WHERE state IN (SELECT json_array_elements_text($1::json)))
SELECT * FROM kept
UNION ALL
SELECT * FROM stated WHERE folder IN (SELECT folder FROM kept) AND state !~ '^[0-9]+ -?[0-9]+[.]';

-- name: lock
SELECT pg_advisory_xact_lock(hashtext('pgshape load'), @catalog@::oid::int);

-- name: listed
json_to_recordset($1::json) listed (folder text, path text, new_folder text, new_path text, new_label text, digest text)
WHERE (old.folder, old.path) = (listed.folder, listed.path);

-- The digest keeps a second load from trading the names back.
-- name: park
UPDATE @table@ old SET path = listed.new_path FROM @listed@ AND old.digest = listed.digest;

-- name: move
UPDATE @table@ old
SET folder = listed.new_folder, path = listed.new_path, label = coalesce(listed.new_label, old.label)
FROM @listed@ AND NOT EXISTS (SELECT FROM @table@ WHERE (folder, path) = (listed.new_folder, listed.new_path));

-- name: unmark
UPDATE @table@ old SET missing = NULL FROM @listed@;

-- name: mark
UPDATE @table@ old SET missing = now() FROM @listed@ AND old.missing IS NULL;

-- name: prune
DELETE FROM @table@ old USING @listed@;
