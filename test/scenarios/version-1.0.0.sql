-- What a user of 1.0.0 could have made: a table, a materialized view and a view over
-- every aggregate, and a view over every function that takes a key.
CREATE TABLE events AS
SELECT r::text AS text, int8send(r) AS bytea, r AS bigint, md5(r::text)::uuid AS uuid, inet '10.0.0.0' + r AS inet
FROM (SELECT CASE WHEN i <= 100 THEN 0 ELSE i % 5 + 1 END::bigint FROM generate_series(1, 300) i) t (r);

CREATE TABLE key_types AS SELECT unnest('{text,bytea,bigint,uuid,inet}'::text[]) AS type;

SELECT 'CREATE VIEW live AS ' || string_agg(format(query, type), ' UNION ALL ')
FROM key_types, unnest(ARRAY[
  $$SELECT %1$L AS type, topk_agg(%1$I, 0.01) AS s FROM events$$,
  $$SELECT %1$L, topk_agg(%1$I, 0.01, 1) FROM events$$,
  $$SELECT %1$L, topk_space_saving_agg(%1$I, 10) FROM events$$,
  $$SELECT %1$L, topk_space_saving_agg(%1$I, 10, 1) FROM events$$,
  $$SELECT %1$L, topk_union_agg(s) FROM (SELECT topk_agg(%1$I, 0.01) AS s FROM events GROUP BY inet) t$$]) query \gexec

CREATE TABLE kept AS TABLE live;
CREATE MATERIALIZED VIEW refreshed AS TABLE live;

SELECT $$CREATE VIEW lookups AS
  SELECT count(*) FILTER (WHERE counted = 100) AS counted, count(*) FILTER (WHERE bounded = 100) AS bounded,
         count(*) FILTER (WHERE added = 103) AS added, count(*) FILTER (WHERE forgotten = 0) AS forgotten
  FROM ($$ || string_agg(format($$
    SELECT topk_count(s, k), (topk_bounds(s, k)).lower_bound, topk_count(topk_add(topk_add(s, k), k, 2), k),
           topk_count(topk_forget(s, k), k)
    FROM kept, (SELECT %1$I FROM events WHERE "bigint" = 0 LIMIT 1) e (k) WHERE type = %1$L$$, type), ' UNION ALL ')
  || ') t (counted, bounded, added, forgotten)'
FROM key_types \gexec
