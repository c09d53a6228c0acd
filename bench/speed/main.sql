\set QUIET on
\pset footer off
\o /dev/null
SET client_min_messages = warning;
SET jit = off;
SET max_parallel_workers_per_gather = 0;
SET work_mem = '4GB';
SET hash_mem_multiplier = 2;
CREATE EXTENSION pg_prewarm;
SELECT format('CREATE EXTENSION %I', name) FROM pg_available_extensions
WHERE name IN ('topn', 'datasketches') \gexec

\ir harness.sql
\ir datasets.sql
\ir cases.sql

DELETE FROM cases WHERE section || ': ' || operation !~ :'only'
  OR (dataset = 'stored_lz4' AND NOT (SELECT 'lz4' = ANY (enumvals) FROM pg_settings
                                      WHERE name = 'default_toast_compression'));

SELECT format('CALL load(%L)', dataset), format('VACUUM (FREEZE, ANALYZE) %I', dataset),
       format('SELECT pg_prewarm(%L)', dataset), 'CHECKPOINT'
FROM cases GROUP BY dataset \gexec
SELECT format('CALL measure(%L, %s)', operation, :rounds)
FROM cases GROUP BY operation ORDER BY min(ord) \gexec

\o
\ir report.sql
