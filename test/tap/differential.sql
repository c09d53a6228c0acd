-- The page scan and the exact top n against the ordinary plan, on random tables and queries. The rows and bytes must be the same.
\ir begin.psql
\ir random.psql
\ir oracle.psql
SET timezone = 'Europe/Berlin';

CREATE FUNCTION a_sketch() RETURNS text VOLATILE
RETURN format(one_of('topk_agg(%s)', 'topk_agg(%s, 1)', 'topk_agg(%s, 0.1)', 'topk_agg(%s, 0.1, weight)', 'topk_agg(%s, 2, 3)',
                     'topk_space_saving_agg(%s, 7, weight + 1)', 'topk_space_saving_agg(%s, (SELECT 5))'),
              format(one_of('%s', '%s', '%s', '%s', '%s::text', 'ROW(%s, part)', 'ctid', 'tableoid'), a_column()));

CREATE FUNCTION a_query() RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  first text := a_group();
  second text := one_of(first, a_group());
  grouped boolean := random() < 0.75;
BEGIN
  RETURN format('SELECT %s%s AS a, %s%s AS b, %s AS c, %s AS d FROM t %s %s %s',
    CASE WHEN grouped THEN one_of('', second || ' AS x, ', format('%s AS y, %s AS x, ', second, first)) END,
    a_sketch(), a_sketch(), a_filter(), a_measure(), a_measure(), a_where(),
    CASE WHEN grouped THEN format('GROUP BY %s, %s', first, second) END, one_of('', '', 'HAVING count(weight) > 1'));
END $$;

-- The least work_mem sends groups and keys to the temporary file.
CREATE FUNCTION run_round(partitioned boolean) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  CALL make_table(partitioned);
  PERFORM set_config('work_mem', one_of('64kB', '4MB'), true), set_config('hash_mem_multiplier', '1', true);
  RETURN (SELECT string_agg(fault(query), E'\n') FROM (
    SELECT a_query() FROM generate_series(1, 12)
    UNION ALL SELECT format('SELECT %s FROM t', string_agg(format('topk_agg(%1$s, 0.05) AS %1$s', name), ', ')) FROM shape) t (query));
END $$;

SELECT is(run_round(round % 2 = 0), NULL, 'random table ' || round) FROM generate_series(1, 30) round;

-- An index gives the rows in an order of its own.
CREATE FUNCTION run_indexed(method text, scan text) RETURNS text SET enable_seqscan = off SET enable_indexonlyscan = off LANGUAGE plpgsql AS $$
BEGIN
  CALL make_table(random() < 0.5, method);
  PERFORM set_config('enable_bitmapscan', (scan ~ 'Bitmap')::text, true), set_config('enable_indexscan', (scan ~ 'Index')::text, true);
  RETURN (SELECT string_agg(fault(query, 'TopkPages.*' || scan), E'\n') FROM (
    SELECT format($q$SELECT %s AS a, %s AS b FROM t WHERE at > '2027-03-28' AND (%s) GROUP BY weight %% 2$q$, a_sketch(), a_measure(), a_condition())
    FROM generate_series(1, 6)) t (query));
END $$;

SELECT is(run_indexed(method, scan), NULL, format('%s, through %s', scan, method))
FROM (VALUES ('btree', 'Index Scan'), ('btree', 'Bitmap Heap Scan'), ('brin', 'Bitmap Heap Scan')) t (method, scan), generate_series(1, 3);

\ir random_top_n.psql

-- Hashing shows each group by its first row, where a sort could show an equal value with another text.
CREATE FUNCTION run_top_n(partitioned boolean) RETURNS text SET enable_sort = off LANGUAGE plpgsql AS $$
BEGIN
  CALL make_table(partitioned);
  RETURN (SELECT string_agg(top_n_fault(a_top_n(ARRAY[a_group()] || CASE WHEN random() < 0.3 THEN ARRAY[a_group()] ELSE '{}' END)), E'\n')
          FROM generate_series(1, 15));
END $$;

SELECT is(run_top_n(round % 2 = 0), NULL, 'the heaviest groups of random table ' || round) FROM generate_series(1, 16) round;

-- These keys overflow the sketch that the least work_mem allows, from flat to skewed. Some heavy ones come late.
CREATE FUNCTION run_overflowing(skew float8, workers int) RETURNS text SET work_mem = '64kB' LANGUAGE plpgsql AS $$
BEGIN
  DROP TABLE t;
  CREATE TABLE t AS
  SELECT r % 3 AS part, CASE WHEN random() > 0.001 THEN r % 11 END AS weight, timestamptz '2027-03-27' + i * interval '7 s' AS at,
         CASE WHEN r % 50 <> 7 THEN lpad((r + 9000 * (i > 18000)::int)::text, CASE r WHEN 3 THEN 600 ELSE 6 END) END AS key
  FROM (SELECT i, floor(12000 * random() ^ skew)::int FROM generate_series(1, 24000) i) g (i, r);
  TRUNCATE shape;
  INSERT INTO shape VALUES ('key', 'text', $k$lpad(#::text, 6)$k$, 0);
  CALL use_workers(workers);
  RETURN (SELECT string_agg(top_n_fault(a_top_n(one_of('{key}', '{key}', '{part,key}')::text[])), E'\n') FROM generate_series(1, 10));
END $$;

SELECT is(run_overflowing(skew, workers), NULL, format('skew %s, with %s workers', skew, workers))
FROM unnest('{1,1.3,2,4}'::float8[]) skew, unnest('{0,2}'::int[]) workers;

SELECT cmp_ok((SELECT count(*) FROM outcomes WHERE outcome = way), '>', 15::bigint, 'many queries went this way: ' || way)
FROM unnest('{held 1,held 2,failed 2}'::text[]) way;

\ir end.psql
