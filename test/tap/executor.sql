-- The ways in which the executor calls an aggregate. A serial build depends only on
-- its rows and their order, so most of these must give the very same bytes.
\ir begin.psql

SET topk.enable_page_scan = off;

CREATE TABLE events (id int, region int, key text) PARTITION BY LIST (region);
SELECT format('CREATE TABLE events_%1$s PARTITION OF events FOR VALUES IN (%1$s)', r) FROM generate_series(0, 2) r \gexec
INSERT INTO events SELECT i, (i - 1) / 400, skewed_key(1000) FROM generate_series(1, 1200) i;
ANALYZE events;

CREATE TABLE calls AS SELECT format(aggregate, 'key', '') AS call, format(aggregate, 'key', ' ORDER BY id') AS ordered
FROM builds;

-- The query gives a sketch and the range of ids that it should be of.
CREATE FUNCTION agrees(query text, description text) RETURNS SETOF text BEGIN ATOMIC
  SELECT results_eq(format('SELECT bool_and(s IS NOT DISTINCT FROM (SELECT %s FROM events WHERE id BETWEEN low AND high))
                            FROM (%s) q (s, low, high)', ordered, format(query, call)),
                    'VALUES (true)', description || ': ' || call)
  FROM calls;
END;

SELECT agrees('SELECT %s OVER (ORDER BY id), 1, id FROM events_0', 'running window');
SELECT agrees('SELECT %s OVER (ORDER BY id ROWS BETWEEN 250 PRECEDING AND 3 PRECEDING), id - 250, id - 3
               FROM events_0', 'sliding window, empty at first');
SELECT agrees('SELECT %s OVER (PARTITION BY region), region * 400 + 1, region * 400 + 400
               FROM (SELECT * FROM events ORDER BY region, id) e', 'whole partitions');
SELECT agrees('SELECT topk_add(%1$s, NULL::text) || (%1$s FILTER (WHERE false)), min(id), max(id) FROM events
               HAVING topk_total(%1$s) > 0', 'twins');

SET enable_sort = off;
SELECT matches(plan_of('SELECT topk_agg(key, 0.02) FROM events GROUP BY ROLLUP (region)'), 'MixedAggregate');
SELECT agrees('SELECT %s, min(id), max(id) FROM events GROUP BY ROLLUP (region, id / 7)', 'hashed grouping sets');

-- The inner aggregate does not depend on the outer row, so its table is kept and finalized again.
SET enable_material = off;
SELECT agrees('SELECT s, low, high FROM generate_series(1, 3) i, LATERAL (
                 SELECT * FROM (SELECT %s AS s, min(id) AS low, max(id) AS high FROM events GROUP BY region OFFSET 0) g
                 WHERE low + i > 0 OFFSET 0) l', 'rescan');
SELECT agrees('SELECT s, 1, n FROM generate_series(0, 1200, 300) n,
               LATERAL (SELECT %s AS s FROM events WHERE id <= n) l', 'rescan with new rows');

SET work_mem = '64kB';
SELECT matches(plan_of('(ANALYZE) SELECT topk_agg(key, 0.02) FROM events GROUP BY id / 3'), 'Disk Usage');
SELECT agrees('SELECT %s, min(id), max(id) FROM events GROUP BY id / 3', 'spilled to disk');
RESET work_mem;
RESET enable_sort;

SET enable_hashagg = off;
SELECT agrees('SELECT %s, min(id), max(id) FROM (SELECT * FROM events ORDER BY region, id) e GROUP BY ROLLUP (region)',
              'sorted grouping sets');
RESET enable_hashagg;

SET enable_partitionwise_aggregate = on;
SET cpu_tuple_cost = 10;
SELECT matches(plan_of(format('SELECT %s FROM events', call)), 'Append.*Partial Aggregate'),
       keeps_promises(result_of(format('SELECT %s FROM events', call)),
                      'SELECT key, count(*) FROM events GROUP BY 1', 'partitionwise')
FROM calls \g (fieldsep='\n')
SELECT refuses('topk_agg(key, 0.02 + region * 1e-9) FROM events', '22023 n, epsilon or slots must be the same');
SELECT is(result_of('SELECT topk_agg(id % 9, 0.02) FROM events'),
          result_of('SELECT topk_agg(id % 9, 0.02 ORDER BY id) FROM events'), 'partial states of typed keys');
RESET cpu_tuple_cost;

CREATE TABLE parts WITH (parallel_workers = 2) AS
SELECT topk_agg(key, 0.05) AS frequent, topk_space_saving_agg(key, 5) AS saving FROM events GROUP BY id;
CALL use_workers(2);
SELECT matches(plan_of(query), 'Gather.*Partial Aggregate'),
       keeps_promises(result_of(query), 'SELECT key, count(*) FROM events GROUP BY 1', 'parallel union')
FROM unnest('{frequent,saving}'::text[]) c, format('SELECT topk_union_agg(%s) FROM parts', c) query \g (fieldsep='\n')
CALL use_workers(0);

-- 60 MB of toasted sketches, with the memory in use read as each goes by.
CREATE TABLE toasted AS SELECT (SELECT topk_agg(i || md5(j::text), 0.001) FROM generate_series(1, 1500) j) AS s
FROM generate_series(1, 40) i;
CREATE FUNCTION memory_in_use() RETURNS numeric VOLATILE RETURN (SELECT sum(used_bytes) FROM pg_backend_memory_contexts);
SELECT is(topk_total(topk_union_agg(s)), 1500000::bigint, 'a long union'),
       cmp_ok(max(memory_in_use()) - min(memory_in_use()), '<', 6e6, 'whose memory stays flat')
FROM toasted, generate_series(1, 25) \g (fieldsep='\n')

\ir end.psql
