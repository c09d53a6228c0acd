-- Memory that must stay flat while a query runs.
\ir begin.psql

CREATE FUNCTION megabytes_held() RETURNS numeric VOLATILE RETURN (SELECT sum(total_bytes) / 1e6 FROM pg_backend_memory_contexts);

-- The most memory that the process has ever had, which shows what one call took and gave back.
CREATE FUNCTION peak_megabytes() RETURNS numeric VOLATILE
RETURN substring(pg_read_file('/proc/self/status') FROM 'VmPeak:\s*(\d+)')::numeric / 1000;

CREATE FUNCTION peak_growth(query text) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
  before numeric := peak_megabytes();
BEGIN
  EXECUTE query;
  RETURN peak_megabytes() - before;
END $$;

-- The long values are compressed and out of line, so a page has many.
CREATE TABLE documents AS SELECT i, ARRAY[i] AS tags, repeat('x', 1000000) || i % 3 AS body FROM generate_series(1, 120) i;

SELECT pg_stat_file('/proc/self/status', true) IS DISTINCT FROM NULL AS has_peak \gset
\if :has_peak
  SELECT cmp_ok(peak_growth('SELECT ' || query), '<', 50.0, description) FROM (VALUES
    ('topk_agg(body) FROM documents', 'detoasted keys are freed'),
    ('topk_agg(body || 1) FROM documents', 'and computed ones'),
    ('topk_agg(i) FROM documents WHERE body LIKE $$y%$$', 'and what a condition detoasts'),
    ('topk_agg(i) FROM documents WHERE md5(body) > $$0$$', 'also through the executor'),
    ('topk_agg(i) FROM documents WHERE tags && (SELECT array_agg(j) FROM generate_series(1, 100000) j)', 'and its scratch memory'),
    ('topk_agg(i) FROM documents GROUP BY body', 'and groups that are detoasted'),
    ('topk_agg(i) FROM documents GROUP BY body || 1', 'or computed'),
    ('topk_agg(i) FROM documents WHERE body IN ($$a$$, $$b$$) OR body = $$c$$', 'and what is compared'),
    ('topk_agg(body || i, 1) FROM documents', 'a table of long keys stays near its 10 n')
  ) t (query, description);
\else
  SELECT skip('this system does not show peak memory', 9);
\endif

CREATE TABLE hits AS SELECT i % 2 AS site, md5(i::text) AS url FROM generate_series(1, 3000) i;
SELECT cmp_ok(max(held) - min(held), '<', 3.0, 'a rescan frees its states')
FROM (SELECT megabytes_held() + 0 * (SELECT topk_total(topk_agg(url, n)) FROM hits) FROM generate_series(1, 100) n) t (held);

\ir end.psql
