-- The exact top n: what it takes, what it declines, and the cases that a proof has to get right.
\ir begin.psql
LOAD 'topk';

CREATE TABLE hits AS
SELECT i AS id, skewed_key(1e6) AS url, i % 7 AS bytes, (i % 3 / 2.0)::numeric(9, 3) * (i % 2) AS price FROM generate_series(1, 60000) i;
ANALYZE hits;

-- A process counts up to 30,000 keys exactly. These are too many for three processes, in any split.
CREATE TABLE flat AS SELECT generate_series(1, 100000) AS id;
ANALYZE flat;

\set top 'SELECT url, count(*) FROM hits GROUP BY url ORDER BY 2 DESC, 1'
SELECT doesnt_match(plan_of(:'top' || ' LIMIT 3'), 'Topk', 'it is off by default');
SET topk.enable_top_n = on;

CREATE FUNCTION ordinary(query text) RETURNS text SET topk.enable_top_n = off RETURN answer_of(query);

-- What EXPLAIN says, if the answer is the ordinary one.
CREATE FUNCTION outcome(query text) RETURNS text
RETURN CASE WHEN answer_of(query) IS DISTINCT FROM ordinary(query) THEN 'wrong'
            ELSE coalesce(array_to_string(regexp_match(plan_of('(ANALYZE) ' || query), 'Proof: ([a-z ]+)\s+Candidates: (\d+)\s+Passes: (\d+)'), ' '), 'declined') END;

CREATE TABLE cases (query, expected, description) AS VALUES
  (:'top' || ' LIMIT 3', 'held 3 1', 'a count alone takes one pass'),
  (:'top' || ' LIMIT 3 OFFSET 2', 'held 5 1', 'OFFSET'),
  ('SELECT sum(bytes::bigint), url FROM hits GROUP BY url ORDER BY 1 DESC LIMIT 2', 'held 2 1', 'a sum that is numeric'),
  ('SELECT url, bytes, count(*) FROM hits GROUP BY 1, 2 ORDER BY 3 DESC FETCH FIRST 2 ROWS WITH TIES', 'held \d 1', 'two keys, WITH TIES'),
  ('SELECT url, avg(bytes), count(DISTINCT price) FROM hits GROUP BY url ORDER BY count(*) DESC LIMIT 3', 'held 3 2', 'other measures take two'),
  ('SELECT url, topk_agg(bytes) FROM hits GROUP BY url ORDER BY count(*) DESC LIMIT 3', 'held 3 2', 'and can be sketches'),
  ('SELECT grouping(url), (SELECT length(url)), 1 AS one FROM hits GROUP BY url ORDER BY count(*) DESC LIMIT 3', 'held 3 2', 'any output'),
  ('SELECT price, count(*) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 1', 'held 1 2', 'a key keeps the digits of its rows'),
  ('SELECT nullif(url, ''key:2''), count(*) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 3', 'held 4 1', 'NULL is a group'),
  ('SELECT CASE WHEN id < 50000 AND id <> 20000 THEN id ELSE 0 END, count(*) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 1', 'held 1 2',
   'a key that the sketch once dropped is counted again'),
  ('SELECT id, count(*) FROM flat WHERE id <= 30000 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3', 'held 30000 1', 'flat keys that fit are all candidates'),
  ('SELECT id, count(*) FROM flat GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3', 'failed 0 2', 'more of them fall back'),
  ('SELECT url, sum(bytes - (id = 59999)::int * 9) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 3', 'failed 0 2', 'and so does a negative weight'),
  ('SELECT url, sum(4000000000000000000) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 3', 'failed 0 2', 'and a total past bigint'),
  ('SELECT url, sum(nullif(bytes, 0)) FROM hits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3', 'held 3 2', 'a sum of NULL sorts first'),
  ('SELECT bytes, sum(bytes / 5) FROM hits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 4', 'failed 0 2', 'a sum of 0 can be among the first'),
  ('SELECT bytes, count(*) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 50', 'held 7 1', 'fewer groups than the limit'),
  ('SELECT url, count(*) FROM hits WHERE id < 0 GROUP BY 1 ORDER BY 2 DESC LIMIT 5', 'held 0 1', 'no rows'),
  ('SELECT repeat(url, CASE url WHEN ''key:1'' THEN 999 ELSE 1 END), count(*) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 2', 'held 2 2', 'a very long key'),
  (:'top' || ' LIMIT (SELECT NULL::int)', 'not tried 0 1', 'a limit that turns out to be NULL'),
  (:'top' || ' LIMIT (SELECT 9223372036854775807) OFFSET 9', 'not tried 0 1', 'or huge'),
  ('SELECT t.* FROM generate_series(1, 3) n, LATERAL (' || :'top' || ' LIMIT n) t', 'held 6 3', 'rescans'),
  ('SELECT t.* FROM generate_series(1, 3) n, LATERAL (SELECT url, min(id) FROM hits GROUP BY 1 ORDER BY count(*) DESC LIMIT 9 * n) t', 'held \d+ 6',
   'rescans of a second pass, where only the limit changes'),
  ('SELECT t.* FROM generate_series(1, 3) n, LATERAL (SELECT url, count(DISTINCT bytes) FROM hits GROUP BY 1
     ORDER BY count(*) FILTER (WHERE url LIKE ''%'' || n) DESC LIMIT 2) t', 'held 6 6', 'or only the measure');
SELECT matches(outcome(query), '^' || expected || '$', description) FROM cases;

CREATE EXTENSION citext;
SELECT is(outcome(query), 'declined', query) FROM unnest(ARRAY[
  :'top', :'top' || ' LIMIT ALL', :'top' || ' LIMIT 5000000',
  'SELECT url, count(*) FROM hits GROUP BY 1 ORDER BY 2, 1 LIMIT 3',
  'SELECT url, count(*) FROM hits GROUP BY 1 ORDER BY 1 DESC LIMIT 3',
  'SELECT url, count(DISTINCT bytes) FROM hits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3',
  'SELECT url, sum(price) FROM hits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3',
  'SELECT url, count(*) FROM hits GROUP BY 1 HAVING count(*) < 9 ORDER BY 2 DESC, 1 LIMIT 3',
  'SELECT DISTINCT count(*) FROM hits GROUP BY url ORDER BY 1 DESC LIMIT 3',
  'SELECT count(*), sum(count(*)) OVER () FROM hits GROUP BY url ORDER BY 1 DESC LIMIT 3',
  'SELECT count(*), generate_series(count(*), 5) FROM hits GROUP BY url ORDER BY 1 DESC, 2 LIMIT 3',
  'SELECT url, count(*) FROM hits GROUP BY ROLLUP (url) ORDER BY 2 DESC LIMIT 3',
  'SELECT url, count(*) FROM hits WHERE random() < 2 GROUP BY 1 ORDER BY 2 DESC LIMIT 3',
  'SELECT url, count(*) FROM hits WHERE (SELECT id + random()) > 0 GROUP BY 1 ORDER BY 2 DESC LIMIT 3',
  'SELECT url, count(random()) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 3',
  'SELECT url, count(*) FROM hits TABLESAMPLE SYSTEM (100) GROUP BY 1 ORDER BY 2 DESC LIMIT 3',
  'SELECT url::citext, count(*) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 3',
  'SELECT to_jsonb(url), count(*) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 3',
  'SELECT bytes, count(*), sum(id) FROM hits GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3']) query;

CREATE VIEW leaders AS :top LIMIT 3;
SELECT is(outcome('SELECT * FROM leaders WHERE count > 0'), 'held 3 1', 'in a view');
SET plan_cache_mode = force_generic_plan;
PREPARE first AS :top LIMIT $1;
SELECT matches(plan_of(format('(ANALYZE) EXECUTE first(%s)', n)), 'Candidates: ' || n, 'in a generic plan') FROM generate_series(1, 2) n;
SELECT doesnt_match(plan_of('(ANALYZE, BUFFERS) SELECT url, avg(id) FROM hits GROUP BY 1 ORDER BY count(*) DESC LIMIT 3'), 'temp |Disk', 'with no temporary file')
FROM set_config('work_mem', '256kB', true);
RESET work_mem;

CREATE ROLE topk_reader;
GRANT SELECT (url) ON hits TO topk_reader;
GRANT CREATE ON SCHEMA public TO topk_reader;
ALTER TABLE hits ENABLE ROW LEVEL SECURITY;
CREATE POLICY most ON hits USING (url <> 'key:1');
SET ROLE topk_reader;
SELECT results_eq(format('SELECT url FROM (%s LIMIT 1) t', :'top'), $$VALUES ('key:2')$$, 'row security holds');
SELECT matches(plan_of(:'top' || ' LIMIT 1'), 'TopkTopN', 'under it');
SELECT refuses('url, sum(id) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 1', '42501');
RESET ROLE;

CALL use_workers(2);
SELECT matches(plan_of(query), 'TopkTopN.*Gather.*TopkSurvey'), matches(outcome(query), '^' || split_part(expected, ' ', 1), description || ', in parallel')
FROM cases WHERE description !~ 'rescans|only the|digits|any output' \g (fieldsep='\n')

\ir end.psql
