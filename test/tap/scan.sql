-- The page scan against its oracle: a serial build has the same bytes with the scan on and off.
\ir begin.psql

CREATE FUNCTION ordinary(query text) RETURNS text SET topk.enable_page_scan = off RETURN answer_of(query);

CREATE FUNCTION fault(query text) RETURNS text
RETURN CASE WHEN plan_of(query) !~ 'TopkPageScan' THEN 'no page scan: ' || query
            WHEN answer_of(query) <> ordinary(query) THEN 'differs: ' || query END;

CREATE FUNCTION one_of(VARIADIC choices text[]) RETURNS text VOLATILE RETURN choices[1 + floor(random() * cardinality(choices))];

CREATE DOMAIN label AS varchar(9000) CHECK (VALUE <> 'never');
CREATE FUNCTION noise(seed int, bytes int) RETURNS text IMMUTABLE
RETURN (SELECT string_agg(md5(seed || ' ' || i), '') FROM generate_series(1, bytes / 32) i);

-- Every alignment and length. The texts are short, long, compressed and out of line.
CREATE TABLE column_types (type, value) AS VALUES
  ('boolean', '# % 2 = 0'), ('"char"', 'chr(65 + # % 9)'), ('smallint', '# - 20'), ('integer', '# * -7'), ('bigint', '# * 4000000007'),
  ('oid', '4294967295 - #'), ('float8', '(# - 3) / 7.0'), ('numeric', '# / 8.0'), ('uuid', 'md5(#::text)'), ('name', '#::text'),
  ('macaddr', 'left(md5(#::text), 12)'), ('timetz', $$time '1:00' + # * interval '1 s'$$), ('interval', $$# * interval '5 h'$$),
  ('date', $$date '2027-01-01' + #$$), ('inet', $$inet '10.0.0.0' + #$$), ('char(5)', '#::text'), ('bigint[]', 'ARRAY[#]'),
  ('float8[]', 'array_fill(#, ARRAY[# % 30])'), ('varchar', '#::text'), ('label', $$repeat('l', # % 200)$$), ('text', '#::text'),
  ('bytea', $$repeat('b', # % 140)$$),
  ('text', $$CASE # % 17 WHEN 3 THEN repeat(#::text, 3000) WHEN 5 THEN noise(#, 3000) ELSE repeat('t', # % 150) END$$);

CREATE TABLE shape (name text, type text, value text, null_share float8);

CREATE PROCEDURE add_column(name text, with_default boolean) LANGUAGE plpgsql AS $$
DECLARE
  chosen column_types := (SELECT t FROM column_types t ORDER BY random() LIMIT 1);
BEGIN
  INSERT INTO shape VALUES (name, chosen.type, chosen.value, one_of('0', '0', '0.01', '0.4', '1')::float8);
  EXECUTE format('ALTER TABLE t ADD %I %s %s', name, chosen.type,
                 CASE WHEN with_default THEN format('DEFAULT (%s)::%s', replace(chosen.value, '#', '7'), chosen.type) END);
END $$;

CREATE PROCEDURE add_rows(rows int) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE (SELECT format('INSERT INTO t (part, weight, %s) SELECT r %% 3, nullif(r %% 11, 1), %s
                          FROM (SELECT floor(400 ^ random())::int FROM generate_series(1, %s)) g (r)', string_agg(name, ', '),
                         string_agg(format('CASE WHEN random() >= %s THEN (%s)::%s END', null_share, replace(value, '#', 'r'), type), ', '), rows)
           FROM shape);
END $$;

-- Its columns are in another order than the parent's, after one that was dropped.
CREATE PROCEDURE add_partition(part int) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE (SELECT format('CREATE TABLE t_%1$s (gone bigint, %2$s); ALTER TABLE t_%1$s DROP gone;
                          ALTER TABLE t ATTACH PARTITION t_%1$s FOR VALUES IN (%1$s)', part,
                         string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY random()))
           FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0);
END $$;

CREATE PROCEDURE make_table(partitioned boolean) LANGUAGE plpgsql AS $$
BEGIN
  DROP TABLE IF EXISTS t;
  TRUNCATE shape;
  EXECUTE 'CREATE TABLE t (part int, weight int)' || CASE WHEN partitioned THEN ' PARTITION BY LIST (part)' ELSE '' END;
  FOR i IN 1..2 + floor(20 ^ random()) LOOP
    CALL add_column('c' || i, false);
  END LOOP;
  FOR part IN 0..CASE WHEN partitioned THEN 2 ELSE -1 END LOOP
    CALL add_partition(part);
  END LOOP;
  CALL add_rows(400);
  ALTER TABLE t DROP c1;
  DELETE FROM shape WHERE name = 'c1';
  CALL add_column('added', false);
  CALL add_column('defaulted', true);
  CALL add_rows(300);
  DELETE FROM t WHERE random() < 0.1;
  UPDATE t SET weight = weight + 1 WHERE random() < 0.2;
  BEGIN
    CALL add_rows(100);
    RAISE division_by_zero;
  EXCEPTION WHEN division_by_zero THEN
  END;
END $$;

CREATE FUNCTION a_condition() RETURNS text VOLATILE
RETURN (SELECT format(one_of('%1$s IS NULL', '%1$s IS NOT NULL', '%1$s > %2$s', '%2$s <> %1$s', '%1$s <= (SELECT %2$s)',
                             'weight < 7', 'part IN (0, 2)', 'weight %% 2 = 0', '%1$s = %2$s OR part = 1', 'weight > (SELECT NULL::int)',
                             'weight IN (SELECT i FROM generate_series(2, 9) i) IS TRUE', $$current_user <> '' AND part > 0$$,
                             CASE type WHEN 'boolean' THEN one_of('%1$s', 'NOT %1$s') ELSE 'weight > 0' END),
                      name, format('(%s)::%s', replace(value, '#', '3'), type))
        FROM shape ORDER BY random() LIMIT 1);

CREATE FUNCTION a_call() RETURNS text VOLATILE
RETURN (SELECT format(one_of('topk_agg(%s)', 'topk_agg(%s, 1)', 'topk_agg(%s, 0.1)', 'topk_agg(%s, 0.1, weight)', 'topk_agg(%s, 2, 3)',
                             'topk_space_saving_agg(%s, 7, weight + 1)', 'topk_space_saving_agg(%s, (SELECT 5))'),
                      format(one_of('%s', '%s', '%s', '%s', '%s::text', 'ROW(%s, part)', 'ctid', 'tableoid'), name))
        FROM shape ORDER BY random() LIMIT 1);

CREATE FUNCTION a_query() RETURNS text VOLATILE
RETURN format('SELECT %s AS a, %s FILTER (WHERE %s) AS b, count(*) %s AS c FROM t %s', a_call(), a_call(), a_condition(),
              one_of('', format('FILTER (WHERE %s)', a_condition())),
              one_of('', 'WHERE ' || a_condition(), format('WHERE (%s) AND (%s)', a_condition(), a_condition())));

CREATE FUNCTION run_round(partitioned boolean) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  CALL make_table(partitioned);
  RETURN (SELECT string_agg(fault(query), E'\n') FROM (
    SELECT a_query() FROM generate_series(1, 8)
    UNION ALL SELECT format('SELECT %s FROM t', string_agg(format('topk_agg(%1$s, 0.05) AS %1$s', name), ', ')) FROM shape) t (query));
END $$;

SELECT is(run_round(round % 2 = 0), NULL, 'random table ' || round) FROM generate_series(1, 30) round;

CREATE TABLE hits (id int, day int, url text) PARTITION BY LIST (day);
SELECT format('CREATE TABLE hits_%1$s PARTITION OF hits FOR VALUES IN (%1$s)', day) FROM generate_series(0, 2) day \gexec
INSERT INTO hits SELECT i, i % 3, skewed_key(1e9) FROM generate_series(1, 15000) i;
CREATE TABLE parent AS SELECT * FROM hits_0;
CREATE TABLE child (extra int) INHERITS (parent);
INSERT INTO child SELECT * FROM hits_1;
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
  ('SELECT topk_agg(url) FROM hits WHERE id <= (SELECT topk_size(topk_agg(id, 5)) FROM hits)', 'one scan inside another')
) t (query, description);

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

CREATE INDEX ON hits (id);
SELECT doesnt_match(plan_of('SELECT ' || query), 'TopkPageScan', query) FROM unnest(ARRAY[
  'count(*) FROM hits', 'topk_agg(url), max(id) FROM hits', 'topk_agg(DISTINCT url) FROM hits', 'topk_agg(url ORDER BY id) FROM hits',
  'topk_agg(url) FROM hits GROUP BY day', 'topk_agg(url) FROM hits GROUP BY ROLLUP (day)', 'topk_agg(url) FROM hits WHERE id = 5',
  'topk_agg(url) FROM hits TABLESAMPLE SYSTEM (50)', 'topk_agg(i) FROM generate_series(1, 9) i',
  'topk_agg(a.url) FROM hits a JOIN hits b USING (id)', 'topk_union_agg(unused) FROM builds']) query;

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
REVOKE EXECUTE ON FUNCTION topk_agg(text) FROM PUBLIC;
SET ROLE topk_reader;
SELECT refuses('topk_agg(url) FROM hits', '42501');
RESET ROLE;

CALL use_workers(2);
SELECT matches(plan_of(query), 'Gather.*TopkPageScan.*Parallel Append', 'partitions in parallel'),
       keeps_promises(result_of(query), 'SELECT url, count(*) FROM hits WHERE id % 5 > 0 GROUP BY 1', 'keep the promises')
FROM format('SELECT topk_agg(url, 5) FROM hits WHERE id %% 5 > 0') query \g (fieldsep='\n')

\ir end.psql
