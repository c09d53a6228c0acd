-- Groups that outgrow work_mem under an ordinary Aggregate. Spilling must change no byte.
\ir begin.psql

SET enable_sort = off;
SET topk.enable_page_scan = off;

-- A few groups of one row come first, and then busy ones, interleaved.
CREATE TABLE hits AS
SELECT i AS id, CASE WHEN i <= 20 THEN -i ELSE i % 30 END AS site, i / 5000 AS hour, skewed_key(1e12) AS url, 1 + i % 3 * 5 AS bytes
FROM generate_series(1, 120000) i;
INSERT INTO hits SELECT 0, i, 0, repeat(md5(i::text), 5000), 1 FROM generate_series(1, 3) i;
ANALYZE hits;
CREATE TABLE parts AS SELECT site, topk_agg(url, 0.001) AS s FROM hits GROUP BY site, hour;

CREATE FUNCTION under_work_mem(setting text, query text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('work_mem', setting, true);
  RETURN answer_of(query);
END $$;
CREATE FUNCTION temp_files() RETURNS bigint VOLATILE RETURN (SELECT count(*) FROM pg_ls_tmpdir());

SET hash_mem_multiplier = 1;
SELECT is(under_work_mem('256kB', query), under_work_mem('1GB', query), split_part(query, E'\n', 1)) FROM unnest(ARRAY[
  'SELECT topk_agg(url) a, topk_agg(id, 0.01, bytes) b, topk_space_saving_agg((url, bytes), 300) c FROM hits GROUP BY site',
  'SELECT topk_agg(url, 10, bytes) FROM hits GROUP BY hour',
  'SELECT topk_union_agg(s) FROM parts GROUP BY site',
  'SELECT topk_union_agg(topk_agg(url)) OVER (ORDER BY hour ROWS 2 PRECEDING) FROM hits GROUP BY hour',
  -- The first is finalized again from one hash table, and the second is built again.
  'SELECT s FROM generate_series(1, 2) i, LATERAL (
     SELECT * FROM (SELECT site, topk_agg(url) AS s FROM hits GROUP BY 1 OFFSET 0) g WHERE site + i > 0 OFFSET 0) l',
  'SELECT s FROM generate_series(1, 2) i, LATERAL (SELECT topk_agg(url, i) AS s FROM hits GROUP BY site) l']) query;

-- Sorting would change the order of the rows, so there are few enough groups for the planner to hash them.
SELECT matches(plan_of(query), 'MixedAggregate(?!.*Sort)', 'hashed grouping sets'),
       is(under_work_mem('1MB', query), under_work_mem('1GB', query), 'spill too')
FROM set_config('work_mem', '1MB', true),
     format('SELECT topk_agg(url) FROM hits GROUP BY GROUPING SETS (bytes, site > 9, hour > 9, ())') query \g (fieldsep='\n')

-- The probe runs when a group has been finalized, while the hash table is still whole.
CREATE FUNCTION kilobytes_held(topk) RETURNS numeric VOLATILE
RETURN (SELECT sum(total_bytes) / 1024 FROM pg_backend_memory_contexts WHERE name ~* '^topk|^ExprContext|HashAgg');
CREATE FUNCTION peak(call text, source text) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
  kilobytes numeric;
BEGIN
  EXECUTE format('SELECT max(held) FROM (SELECT kilobytes_held(%s) FROM %s GROUP BY site) g (held)', call, source) INTO kilobytes;
  RETURN kilobytes;
END $$;

CREATE TABLE calls (call, source) AS VALUES
  ('topk_agg(url)', 'hits'), ('topk_agg(url, 0.0001)', 'hits'), ('topk_space_saving_agg(url, 5000)', 'hits'), ('topk_union_agg(s)', 'parts');
SET work_mem = '1GB';
SELECT cmp_ok(peak(call, source), '>', 6000.0, call || ' takes much memory if it may') FROM calls;
SET work_mem = '512kB';
SELECT cmp_ok(peak(call, source), '<', 4 * 512.0 + 600, 'and otherwise four times work_mem and one sketch') FROM calls;

-- These groups grow in step. Each ends, or is spilled, while the rows that will double its table wait in its batch.
SET work_mem = '1MB';
SELECT cmp_ok(max(peak('topk_space_saving_agg(id, 2048)', format('(SELECT id, id %% %s AS site FROM hits WHERE id BETWEEN 1 AND %1$s * %s) t', groups, rows))),
              '<', 4 * 1024.0 + 600, format('whatever the number of groups of %s rows', rows))
FROM unnest('{2060,2500}'::int[]) rows, generate_series(10, 46, 3) groups
GROUP BY rows;

SET work_mem = '512kB';
SELECT cmp_ok(max(files), '=', 1::bigint, 'the groups share one file')
FROM (SELECT temp_files(), topk_size(topk_agg(url)) FROM hits GROUP BY site) g (files, size) WHERE size > 0;
SELECT refuses('topk_agg(url, 100, 1000 / (id - 119000) + 1000) FROM hits GROUP BY site', '22012');
SET temp_file_limit = '1MB';
SELECT refuses('topk_agg(url) FROM hits GROUP BY site', '53400');
SET work_mem = '1GB';
SELECT lives_ok('SELECT topk_agg(url) FROM hits GROUP BY site', 'under the budget there is no file');
RESET temp_file_limit;
SELECT is(temp_files(), 0::bigint, 'no file is left behind');

SET work_mem = '256kB';
CALL use_workers(2);
SELECT matches(plan_of(query), 'Finalize HashAggregate.*Partial HashAggregate', 'both halves of a parallel plan spill'),
       keeps_promises(result_of(format('SELECT topk_union_agg(s) FROM (%s) g (s)', query)),
                      'SELECT url, count(*) FROM hits GROUP BY 1', 'and keep the promises')
FROM format('SELECT topk_agg(url) FROM hits GROUP BY hour %% 2 = 0, bytes > 1') query \g (fieldsep='\n')

\ir end.psql
