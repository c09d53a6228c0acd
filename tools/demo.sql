\set QUIET on
\pset footer off
SELECT setseed(0.5) \gset ignored_

CREATE TABLE hits AS
SELECT timestamptz '2027-01-01' + i * interval '1 day' / 500000 AS at,
       '/page/' || floor(50000 ^ random()) AS url,
       inet '10.0.0.0' + floor(20000 ^ random())::int AS client,
       floor(200 * 500 ^ random())::bigint AS bytes
FROM generate_series(0, 499999) i;

ANALYZE hits;

CREATE VIEW exact AS SELECT url AS key, count(*) AS exact FROM hits GROUP BY url;

\set QUIET off
\echo
\echo 'The table hits holds a day of 500,000 requests. Its top 10, beside the exact counts:'
\echo
\set ECHO queries
SELECT key, count, lower_bound, guaranteed, exact
FROM topk_list((SELECT topk_agg(url) FROM hits), 10)
JOIN exact USING (key) ORDER BY lower_bound DESC;

\echo 'The same from 24 hourly sketches, without reading hits again:'
\echo
EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF, SUMMARY OFF)
CREATE MATERIALIZED VIEW hourly AS
SELECT date_trunc('hour', at) AS hour, count(*), sum(bytes) AS bytes, topk_agg(url) AS urls
FROM hits GROUP BY 1;

SELECT key, count, lower_bound, guaranteed, exact
FROM topk_list((SELECT topk_union_agg(urls) FROM hourly), 10)
JOIN exact USING (key) ORDER BY lower_bound DESC;
\set ECHO none
