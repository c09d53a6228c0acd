-- Groups that outgrow work_mem under the page scan.
\ir begin.psql
\ir oracle.psql

CREATE TABLE hits AS
SELECT i AS id, i % 30 AS site, i / 8000 AS hour, skewed_key(1e12) AS url, 1 + i % 3 * 5 AS bytes FROM generate_series(1, 120000) i;
INSERT INTO hits SELECT 0, i, 0, repeat(md5(i::text), 50000), 1 FROM generate_series(1, 3) i;
INSERT INTO hits SELECT i, 0, i % 15, 'late', 1 FROM generate_series(1, 3000) i;

-- The probe runs as each group is given. It sees whether EXPLAIN tells the truth.
CREATE FUNCTION kilobytes_held(topk) RETURNS numeric VOLATILE
RETURN (SELECT sum(total_bytes) / 1024 FROM pg_backend_memory_contexts WHERE name ~ '^topk');
CREATE FUNCTION usage(query text, figure text) RETURNS numeric
RETURN substring(plan_of('(ANALYZE) ' || query) FROM figure || ': (\d+)')::numeric;
CREATE FUNCTION peak(groups text) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
  kilobytes numeric;
BEGIN
  EXECUTE format('SELECT max(kilobytes_held(s)) FROM (SELECT topk_agg(url) s FROM hits WHERE id > 0 GROUP BY %s HAVING min(id) %% 7 < 1 LIMIT 20) g', groups)
  INTO kilobytes;
  RETURN kilobytes;
END $$;

SET hash_mem_multiplier = 1;
SET work_mem = '512kB';
CREATE TABLE groupings (groups) AS VALUES ('site'), ('hour'), ('hour, site'), ('id % 5000'), ('url'), ('repeat(site::text, 9), id / 3');
SELECT is(fault('SELECT topk_agg(url) a, topk_agg(id, 0.01, bytes) b, topk_space_saving_agg((site, bytes), 30) c, avg(id) FROM hits GROUP BY ' || groups),
          NULL, 'the same bytes by ' || groups)
FROM groupings;
SELECT cmp_ok(peak(groups), '<', 4 * 512.0 + 600, 'within four times work_mem and one sketch, by ' || groups) FROM groupings;
SELECT cmp_ok(usage('SELECT topk_agg(url) FROM hits WHERE id > 0 GROUP BY ' || groups, 'Peak Memory Usage'), '<', 4 * 512.0 + 600, 'as EXPLAIN says')
FROM groupings;
SELECT cmp_ok(usage('SELECT topk_agg(url) FROM hits GROUP BY id', 'Passes'), '>', 100.0, 'many groups take many passes');
SELECT cmp_ok(usage('SELECT topk_agg(id) FROM hits GROUP BY lpad(id::text, 2000)', 'Peak Memory Usage'), '<', 4 * 512.0, 'long groups count in full');

CREATE TABLE in_order AS SELECT i / 60000 AS hour, md5((i % 3000)::text) AS url FROM generate_series(0, 599999) i;
SELECT cmp_ok(usage('SELECT topk_agg(url) FROM in_order GROUP BY hour', 'Disk Usage'), '<', 4000.0, 'rows in time order leave their builders in the file, not their keys');

INSERT INTO in_order SELECT hour, url || '.' FROM in_order WHERE url < '4';
SELECT is(fault('SELECT topk_agg(url) FROM in_order GROUP BY hour'), NULL, 'and give the same bytes if those groups come again');

SELECT cmp_ok(max(held) - min(held), '<', 300.0, 'a rescan frees its groups')
FROM (SELECT (SELECT kilobytes_held(topk_agg(url)) FROM hits WHERE id BETWEEN n AND 3000 GROUP BY site LIMIT 1) FROM generate_series(1, 20) n) t (held);

SELECT refuses('topk_agg(url, 100, 1000 / (id - 119000) + 1000) FROM hits GROUP BY site', '22012');
SET temp_file_limit = '1MB';
SELECT refuses('topk_agg(url) FROM hits GROUP BY ' || groups, '53400') FROM unnest('{site,id}'::text[]) groups;
SET work_mem = '1GB';
SELECT is(usage('SELECT topk_agg(url) FROM hits GROUP BY ' || groups, 'Disk Usage'), 0.0, 'with room there is no file') FROM groupings;
SELECT cmp_ok(usage('SELECT topk_agg(url) FROM hits GROUP BY hour', 'Peak Memory Usage'), '>', 3000.0, 'and more memory');
SELECT is(count(*), 0::bigint, 'no file is left behind') FROM pg_ls_tmpdir();

\ir end.psql
