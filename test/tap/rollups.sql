-- Rollups as users write them, against exact answers.
\ir begin.psql

CREATE TABLE hits AS
SELECT timestamp '2027-01-25' + i * interval '2 minutes' AS at, skewed_key(2000) AS url FROM generate_series(0, 9999) i;

CREATE FUNCTION exact(condition text) RETURNS text
RETURN format('SELECT url, count(*) FROM hits WHERE %s GROUP BY 1', condition);

CREATE TABLE hourly AS
SELECT date_trunc('hour', at) AS hour, unnest(ARRAY[topk_agg(url, 0.05), topk_space_saving_agg(url, 20)]) AS s
FROM hits GROUP BY 1;
CREATE TABLE daily AS
SELECT hour::date AS day, topk_algorithm(s) AS algorithm, topk_union_agg(s) AS s FROM hourly GROUP BY 1, 2;

SELECT keeps_promises(topk_union_agg(s), exact(format($$date_trunc('month', at) = %L$$, month)), 'hour to day to month')
FROM daily, date_trunc('month', day::timestamp) month GROUP BY month, algorithm;

SELECT keeps_promises(topk_union_agg(s) OVER (PARTITION BY algorithm ORDER BY day),
                      exact(format('at::date <= %L', day)), 'running window')
FROM daily;

SELECT keeps_promises(topk_union_agg(s) OVER (PARTITION BY algorithm ORDER BY day RANGE '6 days' PRECEDING),
                      exact(format('at::date BETWEEN %L AND %L', day - 6, day)), 'seven-day window')
FROM daily;

CREATE TABLE upserted (day date, algorithm text, s topk, PRIMARY KEY (day, algorithm));
CREATE PROCEDURE upsert(day date, algorithm text, s topk) BEGIN ATOMIC
  INSERT INTO upserted AS r VALUES (day, algorithm, s)
  ON CONFLICT (day, algorithm) DO UPDATE SET s = r.s || excluded.s;
END;
-- A NULL first, so that it is on the left, and one last.
SELECT format('CALL upsert(%L, %L, NULL)', day, algorithm) FROM daily \gexec
SELECT format('CALL upsert(%L, %L, %L)', hour::date, topk_algorithm(s), s) FROM hourly \gexec
SELECT format('CALL upsert(%L, %L, NULL)', day, algorithm) FROM daily \gexec
SELECT keeps_promises(s, exact(format('at::date = %L', day)), 'upserts') FROM upserted;

SELECT current_setting('server_version_num')::int >= 150000 AS has_merge \gset
\if :has_merge
  CREATE TABLE merged AS SELECT day, algorithm, CASE WHEN day > '2027-02-05' THEN topk_forget(s, 'key:1') ELSE s END AS s
  FROM daily WHERE day > '2027-01-25';
  \set merge 'MERGE INTO merged m USING daily d ON (m.day, m.algorithm) = (d.day, d.algorithm) '
  \set merge :merge 'WHEN MATCHED AND m.s IS DISTINCT FROM d.s THEN UPDATE SET s = d.s '
  \set merge :merge 'WHEN NOT MATCHED THEN INSERT VALUES (d.day, d.algorithm, d.s)'
  :merge;
  SELECT is(:ROW_COUNT, 6, 'MERGE writes the rows that differ');
  SELECT set_eq('TABLE merged', 'TABLE daily', 'and then they do not');
\else
  SELECT skip('MERGE came with version 15', 2);
\endif

CREATE TABLE changed AS
SELECT unnest(ARRAY[topk_agg(url, epsilon), topk_space_saving_agg(url, (1 / epsilon)::int)]) AS s
FROM hits, LATERAL (SELECT CASE WHEN at < '2027-02-01' THEN 0.05 ELSE 0.01 END) e (epsilon) GROUP BY at::date;
SELECT refuses('topk_union_agg(s) FROM changed GROUP BY topk_algorithm(s)', '22023 cannot union');
SELECT keeps_promises(topk_union_agg(topk_resize(s, 0.05)), exact('true'), 'a changed epsilon, mended')
FROM changed GROUP BY topk_algorithm(s);

\ir end.psql
