-- The page scan in each kind of query, and under each rule that a scan has to keep.
\ir begin.psql
\ir oracle.psql

CREATE TABLE hits (id int, day int, url text) PARTITION BY LIST (day);
SELECT format('CREATE TABLE hits_%1$s PARTITION OF hits FOR VALUES IN (%1$s)', day) FROM generate_series(0, 2) day \gexec
INSERT INTO hits SELECT i, i % 3, skewed_key(1e9) FROM generate_series(1, 15000) i;
CREATE TABLE parent AS SELECT * FROM hits_0;
CREATE TABLE child (extra int) INHERITS (parent);
INSERT INTO child SELECT * FROM hits_1;
CREATE EXTENSION citext;
CREATE TABLE named (id int PRIMARY KEY, name text, mail citext);
INSERT INTO named SELECT i, 'name ' || i % 7, (ARRAY['a', 'A', 'b'])[1 + i % 3] FROM generate_series(1, 50) i;
ANALYZE hits;

SELECT is(fault(query), NULL, description) FROM (VALUES
  ('SELECT topk_agg(url) a, topk_agg(url, 10) b FROM hits', 'enough keys for the filter'),
  ('SELECT topk_agg(url) FROM parent', 'inheritance'),
  ('SELECT topk_agg(url) FROM (TABLE hits_0 UNION ALL SELECT id, 1, upper(url) FROM hits_1) t', 'UNION ALL'),
  ('SELECT topk_agg(h, 3) FROM hits h', 'whole rows'),
  ('SELECT topk_agg(1), count(*) FROM hits WHERE id < 0', 'no rows'),
  ('SELECT topk_total(topk_agg(url)) + count(*) FROM hits HAVING topk_size(topk_agg(id)) > 1', 'HAVING'),
  ('SELECT count(*) FROM hits HAVING topk_size(topk_agg(id)) < (SELECT 5) UNION ALL SELECT 1', 'HAVING that rejects the row'),
  ('SELECT topk_agg(url) FROM hits WHERE id < 0 HAVING 1 / count(*) + 2 * count(*) + 1 > 0 AND count(*) > 0', 'the cheaper HAVING clause first'),
  ('SELECT unnest(topk_keys(topk_agg(url), 3)) k, rank() OVER (ORDER BY count(*)) FROM hits ORDER BY 1', 'nodes above it'),
  ('SELECT (SELECT topk_count(topk_agg(h.url), p.url) FROM parent p LIMIT 1) FROM hits h', 'a call inside a subquery'),
  ('SELECT topk_agg(100 / (id - 7)) FILTER (WHERE id <> 7) FROM hits', 'FILTER before the arguments'),
  ('SELECT topk_agg(url) FROM hits WHERE id < 0 AND id > 1 / (SELECT 0)', 'a constant that no row needs'),
  ('SELECT (SELECT topk_agg(url, n) FROM hits WHERE day = n % 3 AND id > n) FROM generate_series(1, 5) n', 'rescans'),
  ('SELECT (SELECT topk_agg(url, n) FROM hits_0) FROM generate_series(1, 3) n', 'rescans that change only an argument'),
  ('SELECT topk_agg(url), count(*) FROM hits WHERE id < 0 GROUP BY day', 'no rows give no groups'),
  ('SELECT day, topk_agg(url) FROM hits WHERE day = 1 AND id < 0 GROUP BY day', 'even if the key is a constant'),
  ('SELECT day, topk_agg(url) FROM hits WHERE day = 1 GROUP BY day', 'which is still shown'),
  ('SELECT day, topk_agg(url) FILTER (WHERE id < 0), sum(id) FILTER (WHERE id < 0) FROM hits GROUP BY day', 'a group that every FILTER drops'),
  ('SELECT topk_agg(url) FROM hits WHERE id <> 7 GROUP BY 100 / (id - 7)', 'WHERE before the key'),
  ('SELECT topk_agg(url) FROM hits WHERE (SELECT false) GROUP BY 1 / (id - id)', 'a clause with no column'),
  ('SELECT id % 5 AS g, topk_agg(url) FROM parent GROUP BY 1', 'a computed key over inheritance'),
  ('SELECT day + 1 AS g, topk_agg(url) FROM (TABLE hits_0 UNION ALL SELECT 5, id % 4, upper(url) FROM hits_1) t GROUP BY 1', 'and over UNION ALL'),
  ('SELECT id % 5 AS g, topk_agg(id % 5) FROM hits GROUP BY 1', 'an argument that is also a key'),
  ('SELECT name, topk_agg(id) FROM named GROUP BY id', 'a column that depends on the primary key'),
  ('SELECT mail, topk_agg(id) FROM named GROUP BY mail', 'citext as a group'),
  ('SELECT ARRAY[name] AS g, topk_agg(id) FROM named GROUP BY 1', 'an array as a group'),
  ('SELECT topk_agg(url) FROM hits GROUP BY (SELECT max(i) FROM generate_series(0, day) i)', 'a subquery as a group'),
  ('SELECT s FROM generate_series(1, 3) n, LATERAL (SELECT topk_agg(url) s FROM hits WHERE id NOT IN (SELECT generate_series(1, 100 * n)) GROUP BY id % n) l',
   'rescans of groups, with a hashed subquery'),
  ('SELECT (SELECT topk_agg(url) FROM hits_0 WHERE id > n GROUP BY day LIMIT 1) FROM generate_series(1, 3) n', 'a rescan before the last group'),
  ('SELECT topk_agg(url), stddev(id), bool_or(id > 9) FROM hits GROUP BY day', 'other measures'),
  ('SELECT topk_agg(url) FROM hits WHERE id <= (SELECT topk_size(topk_agg(id, 5)) FROM hits)', 'one scan inside another')
) t (query, description);

SELECT EXISTS (SELECT FROM pg_collation WHERE collname = 'und-x-icu') AS has_icu \gset
\if :has_icu
  CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
  SELECT is(fault(query), NULL, 'a nondeterministic collation') FROM unnest(ARRAY[
    'SELECT topk_agg(id) FROM named GROUP BY mail::text COLLATE caseless',
    $$SELECT topk_agg(id) FROM named WHERE mail::text COLLATE caseless IN ('A', 'c')$$]) query;
\else
  SELECT skip('this server has no ICU', 2);
\endif

SET enable_partitionwise_aggregate = on;
SELECT is(fault('SELECT day, topk_agg(url), sum(id) FROM hits GROUP BY day'), NULL, 'partitionwise, by the partition key');
SELECT matches(plan_of('SELECT topk_agg(url) FROM hits ' || groups), '^Custom Scan \(TopkPageScan', 'and otherwise')
FROM unnest('{"", GROUP BY id % 2}'::text[]) groups;
RESET enable_partitionwise_aggregate;

CREATE MATERIALIZED VIEW by_day AS SELECT day, topk_agg(url) AS urls FROM hits GROUP BY day;
REFRESH MATERIALIZED VIEW by_day;
SELECT is(answer_of('TABLE by_day'), ordinary('SELECT day, topk_agg(url) FROM hits GROUP BY day'), 'a materialized view');
CREATE TABLE loaded (LIKE by_day);
SELECT matches(plan_of('(ANALYZE) INSERT INTO loaded SELECT day, topk_agg(url) FROM hits GROUP BY day'),
               'TopkPageScan.*Group Key: hits.day.*Groups: 3\s+Passes: 1\s+Peak Memory Usage: [1-9]\d+ kB\s+Disk Usage: 0 kB', 'INSERT, and its EXPLAIN');
SELECT is(answer_of('TABLE loaded'), answer_of('TABLE by_day'), 'and its rows');

SET plan_cache_mode = force_generic_plan;
PREPARE generic AS SELECT topk_agg(url, $2) AS s FROM hits WHERE day = $1;
SELECT matches(plan_of('EXECUTE generic(1, 5)'), 'TopkPageScan.*Subplans Removed: 2', 'a generic plan prunes partitions');
SELECT is(result_of(format('EXECUTE generic(%s, %1$s + 1)', day)),
          result_of(format('SELECT topk_agg(url, %s + 1 ORDER BY id) FROM hits_%1$s', day)), 'and runs again')
FROM generate_series(0, 2) day;
RESET plan_cache_mode;

DECLARE earlier SCROLL CURSOR FOR SELECT topk_total(topk_agg(url)) FROM hits;
DELETE FROM hits WHERE id > 14000;
SELECT results_eq(move || ' earlier', 'VALUES (15000::bigint)', 'a cursor keeps its snapshot')
FROM unnest('{FETCH FIRST,FETCH LAST}'::text[]) move;
CLOSE earlier;

SELECT matches(plan_of('(ANALYZE, TIMING OFF) SELECT topk_agg(url) FROM hits WHERE id <= 300'),
               'TopkPageScan.*Append[^\n]*actual rows=300[ .].*hits_0[^\n]*actual rows=100[ .].*Filter: \(id <= 300\).*Removed by Filter: 4566',
               'EXPLAIN shows the filter and the rows');
SELECT pg_stat_get_xact_tuples_returned('hits_0'::regclass) AS returned, topk_total(topk_agg(url)) FROM hits_1 \gset
SELECT is(topk_total(topk_agg(url)), pg_stat_get_xact_tuples_returned('hits_0'::regclass) - :returned, 'the statistics count every row')
FROM hits_0;

SELECT doesnt_match(plan_of('SELECT ' || query), 'TopkPageScan', query) FROM unnest(ARRAY[
  'count(*) FROM hits', 'topk_agg(url), max(url) FROM hits', 'topk_agg(url), array_agg(id) FROM hits',
  'topk_agg(url, day + 1) FROM hits GROUP BY day', 'topk_agg(url) FROM hits GROUP BY random() < 0.5', 'topk_agg(DISTINCT url) FROM hits', 'topk_agg(url ORDER BY id) FROM hits',
  'sum(id) FROM hits GROUP BY day', 'topk_agg(url) FROM hits GROUP BY ROLLUP (day)', 'topk_agg(url) FROM hits GROUP BY id::money',
  'topk_agg(url) FROM hits TABLESAMPLE SYSTEM (50)', 'topk_agg(i) FROM generate_series(1, 9) i',
  'topk_agg(a.url) FROM hits a JOIN hits b USING (id)', 'topk_union_agg(unused) FROM builds']) query;

SELECT lives_ok('SELECT grouping(day), topk_agg(url) FROM hits GROUP BY day', 'GROUPING() is left to the ordinary plan');

CREATE FUNCTION final_as_bytes(internal) RETURNS bytea LANGUAGE c STRICT AS 'topk', 'topk_state_serialize';
CREATE AGGREGATE partial_state(text) (sfunc = topk_step, stype = internal, finalfunc = final_as_bytes);
SELECT doesnt_match(plan_of('SELECT partial_state(url) FROM hits'), 'TopkPageScan', 'an aggregate that only borrows our transition function');

-- The window's sort key is the second aggregate of the query, but the first column under the window.
CREATE SEQUENCE turns;
SELECT is(topk_keys(first, 1), '{1}', 'arguments are evaluated in the order of the ordinary plan')
FROM (SELECT topk_agg(nextval('turns')) AS first, rank() OVER (ORDER BY topk_agg(nextval('turns'), 5))
      FROM hits_0 WHERE id + 0 = 3 OFFSET 0) t WHERE rank = 1;

ALTER SEQUENCE turns RESTART;
SELECT is(topk_total(topk_agg(url)), 1::bigint, 'a volatile function is no constant') FROM hits_0 WHERE day = nextval('turns') - 1;
SELECT cmp_ok(topk_total(topk_agg(url, 1, nextval('turns'))), '>', 30000000::bigint, 'in a weight either') FROM hits_0;

CREATE ROLE topk_reader;
GRANT SELECT (day, url) ON hits TO topk_reader;
ALTER TABLE hits ENABLE ROW LEVEL SECURITY;
CREATE POLICY few ON hits USING (id % 1000 = 0);
SET ROLE topk_reader;
SELECT is(topk_total(topk_agg(url)), 14::bigint, 'row security holds') FROM hits WHERE url LIKE 'key%';
SELECT matches(plan_of('SELECT topk_agg(url) FROM hits'), 'TopkPageScan', 'under the page scan');
SELECT refuses('topk_agg(id) FROM hits', '42501');
RESET ROLE;
CREATE FUNCTION peek(url text) RETURNS boolean COST 0.001 LANGUAGE plpgsql AS 'BEGIN RAISE division_by_zero; END';
ALTER POLICY few ON hits USING (nullif(id, id) > random());
SET ROLE topk_reader;
SELECT lives_ok('SELECT topk_agg(url) FROM hits WHERE peek(url)', 'a function sees no row for which the policy is NULL');
RESET ROLE;
REVOKE EXECUTE ON FUNCTION length(text), max(int) FROM PUBLIC;
SET ROLE topk_reader;
SELECT refuses(query, '42501') FROM unnest(ARRAY[
  'topk_agg(length(url)) FROM hits', 'topk_agg(url) FROM hits GROUP BY length(url)', 'topk_agg(url), max(day) FROM hits']) query;
RESET ROLE;
REVOKE EXECUTE ON FUNCTION topk_agg(text) FROM PUBLIC;
SET ROLE topk_reader;
SELECT refuses('topk_agg(url) FROM hits', '42501');
RESET ROLE;

CALL use_workers(2);
SET cpu_operator_cost = 0.1;
SELECT matches(plan_of(query), 'Gather.*TopkPageScan.*Parallel Append', 'partitions in parallel'),
       keeps_promises(result_of(query), 'SELECT url, count(*) FROM hits WHERE id % 5 > 0 GROUP BY 1', 'keep the promises')
FROM format('SELECT topk_agg(url, 5) FROM hits WHERE id %% 5 > 0') query \g (fieldsep='\n')

-- These sketches are exact, so workers change no byte.
CREATE TABLE measured AS SELECT id % 7 AS g, id::smallint AS s, id AS i, id::bigint AS b, id / 4.0 AS n, id::float8 AS f, id * interval '1 h' AS span FROM hits;
SELECT is(fault(format('SELECT topk_agg(i %% 50), count(i), sum(%1$s), avg(%1$s), min(%1$s), max(%1$s) FILTER (WHERE g = 1) FROM measured %2$s', name, groups),
                'Gather.*TopkPageScan'), NULL, format('measures of %s in parallel %s', name, groups))
FROM unnest('{s,i,b,n,f,span}'::text[]) name, unnest('{"", GROUP BY i > 9}'::text[]) groups;
SET enable_partitionwise_aggregate = on;
SELECT is(fault('SELECT topk_agg(id % 50), sum(id) FROM hits GROUP BY ' || groups, 'Gather.*TopkPageScan'), NULL, 'partitionwise, in parallel')
FROM unnest(ARRAY['day', 'id > 9']) groups;
SELECT matches(plan_of('(ANALYZE) SELECT topk_agg(url) FROM hits'), 'Groups: [1-3]\s+Passes: 1', 'EXPLAIN shows what the workers did')
FROM set_config('parallel_leader_participation', 'off', true);

\ir end.psql
