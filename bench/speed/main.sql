-- Chooses the operations and makes their inputs.
\set QUIET on
\o /dev/null
SET client_min_messages = warning;
CREATE EXTENSION pg_prewarm;
SELECT format('CREATE EXTENSION %I', name) FROM pg_available_extensions
WHERE name IN ('topn', 'datasketches') \gexec

\ir harness.sql
CREATE TABLE phrases (i serial, phrase text);
\copy phrases (phrase) FROM PROGRAM 'bench/accuracy/phrases'
\ir datasets.sql
\ir cases.sql

DELETE FROM cases WHERE section || ': ' || operation !~ :'only';

SELECT format('CALL load(%L)', dataset), format('VACUUM (FREEZE, ANALYZE) %I', dataset),
       format($$SELECT pg_prewarm(oid) FROM pg_class WHERE relname ~ '^%s(_\d)?$' AND relkind = 'r'$$, dataset), 'CHECKPOINT'
FROM cases GROUP BY dataset \gexec
