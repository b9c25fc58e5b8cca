-- The catalog eval.library: every STL and 3MF file under :dir. It is kept for the next run.
-- Also what parts.sql gives, for the files that match :pattern.
\ir parts.sql

SELECT catalog_create('eval.library') \g /dev/null
INSERT INTO eval.library (folder, path, mesh)
SELECT :'dir', path, (mesh_try_read(pg_read_binary_file(:'dir' || '/' || path))).mesh
FROM (SELECT path FROM listing WHERE path ~* '\.(stl|3mf)$'
      EXCEPT SELECT path FROM eval.library WHERE folder = :'dir') files
ORDER BY path COLLATE "C";
DELETE FROM eval.library WHERE folder <> :'dir';
ANALYZE eval.library;
