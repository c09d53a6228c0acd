-- Plans for rollups, at default settings.
\ir begin.psql
RESET ALL;
SET jit = off;

CREATE TABLE hits AS
SELECT timestamptz '2027-01-01' + i * interval '1 s' AS at, timestamp '2027-01-01' + i * interval '1 s' AS local, i % 3 AS site,
       skewed_key(1000) AS url
FROM generate_series(1, 300000) i;
INSERT INTO hits VALUES ('infinity', '1970-01-01', 0, 'stray');
ANALYZE hits;

CREATE FUNCTION groups_expected(query text) RETURNS int RETURN substring(plan_of(query) FROM 'rows=(\d+)')::int;

SET max_parallel_workers_per_gather = 0;
SET topk.enable_page_scan = off;
SELECT matches(plan_of(query), '^HashAggregate', bucket),
       ok(groups_expected(query) BETWEEN groups * 0.9 AND groups + 3100 * (1 + 2 * (bucket ~ 'site')::int), 'with about the right number of groups')
FROM (VALUES ($$date_trunc('hour', at)$$, 84), ($$date_trunc('DAYS', local)$$, 4), ('at::date', 4), ('local::date, site', 12),
             ($$date_bin('15 min', at, '2000-01-01')$$, 334), ($$date_trunc('day', at AT TIME ZONE 'Asia/Tokyo')$$, 4)) t (bucket, groups),
     format('SELECT topk_agg(url) FROM hits GROUP BY %s', bucket) query \g (fieldsep='\n')

SELECT cmp_ok(groups_expected($$SELECT count(url) FROM hits GROUP BY date_trunc('hour', at)$$), '>', 250000,
              'a query without topk is left alone');
SELECT cmp_ok(groups_expected($$SELECT topk_agg(url) FROM hits GROUP BY date_trunc('second', at)$$), '>', 250000,
              'and so is one with very many groups');

CREATE FUNCTION not_to_be_run() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RAISE division_by_zero; END';
SELECT lives_ok('EXPLAIN SELECT topk_agg(url) FROM hits GROUP BY mod(not_to_be_run(), site)', 'planning runs no argument of another function');
SELECT lives_ok(format('SELECT topk_agg(url) FROM hits WHERE site > 5 GROUP BY %s', bucket), 'nor of a bucket: ' || bucket)
FROM unnest(ARRAY[$$date_trunc(current_setting('app.unit'), at)$$, $$date_bin(current_setting('app.unit')::interval, at, '2000-01-01')$$]) bucket;
SELECT doesnt_match(plan_of('SELECT topk_agg(url) FROM hits WHERE false GROUP BY ' || bucket), 'Aggregate[^\n]* rows=0 ', 'no plan has 0 groups')
FROM unnest(ARRAY['site', 'at::date']) bucket;

SELECT matches(plan_of('(ANALYZE) SELECT topk_agg(url) FROM hits GROUP BY url'), '^HashAggregate.*Batches: 1 ',
               'a thousand groups are hashed in one pass');
SELECT matches(plan_of('SELECT topk_agg(url) FROM hits GROUP BY at'), '^GroupAggregate', 'and very many are sorted');

RESET topk.enable_page_scan;
SELECT matches(plan_of('SELECT topk_agg(url), sum(site) FROM hits GROUP BY ' || bucket), '^Custom Scan \(TopkPageScan', 'the page scan takes ' || bucket)
FROM unnest(ARRAY['at', 'url', 'at::date, site', 'floor(extract(epoch FROM at) / 3600)', $$to_char(at, 'YYYY-MM')$$, 'extract(dow FROM at)']) bucket;
SELECT doesnt_match(plan_of('SELECT topk_agg(url) FROM hits GROUP BY site'), 'TopkPageScan', 'but not with hashing turned off')
FROM set_config('enable_hashagg', 'off', true);
RESET enable_hashagg;

CREATE INDEX ON hits (local);
SELECT matches(plan_of($$SELECT topk_agg(url) FROM hits WHERE local > '2028-01-01' GROUP BY site $$ || sorting), 'TopkPageScan.*Index Scan',
               'rows that the statistics do not know of get it too')
FROM unnest('{"",ORDER BY site}'::text[]) sorting;

DELETE FROM hits WHERE url = 'stray';
ANALYZE hits;
-- As if the table were ten times as large.
SET parallel_setup_cost = 100;
SET max_parallel_workers_per_gather = 2;
\set rollup 'SELECT date_trunc(''hour'', at), topk_total(topk_agg(url)), count(*) FROM hits GROUP BY 1 HAVING min(site) = 0'
SELECT is(groups_expected($$SELECT topk_agg(url) FROM hits GROUP BY date_trunc('hour', at)$$), 85, 'a tidy column gets a close estimate');
SELECT matches(plan_of('SELECT topk_agg(url) FROM hits GROUP BY site'), 'Gather.*TopkPageScan', 'a few big groups get workers');
SELECT matches(plan_of(:'rollup'), '^Custom Scan', 'and small ones do not, as the leader would merge most keys again');
SELECT is(answer_of(:'rollup'), answer_of($$SELECT date_trunc('hour', at), count(url) a, count(*) FROM hits GROUP BY 1 HAVING min(site) = 0$$),
          'the groups are right');
SELECT matches(plan_of('SELECT topk_agg(url) FROM hits'), 'Gather.*TopkPageScan', 'a whole table gets workers');

\ir end.psql
