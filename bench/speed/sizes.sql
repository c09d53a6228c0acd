-- The bytes that a sketch takes in a table, and in the WAL.
\set QUIET on
\pset footer off
CALL load('kinds');
SET enable_hashagg = off;
CREATE TABLE sizes (keys text, rows int, topk numeric, topn numeric, frame numeric, own numeric);

SELECT format($$
  CREATE TABLE sized AS SELECT topk_agg(%1$I ORDER BY i) AS topk, %3$s AS topn FROM kinds WHERE i <= 200 * %2$s GROUP BY (i - 1) / %2$s;
  INSERT INTO sizes
  SELECT %1$L, %2$s, avg(pg_column_size(topk)), avg(pg_column_size(topn)), avg(length(topk::bytea)),
         avg((SELECT sum(length(key)) FROM topk_list_bytes(topk))) FROM sized;
  DROP TABLE sized$$, keys, rows, CASE WHEN has('topn') THEN format('topn_add_agg(concat(%I))', keys) ELSE 'NULL::jsonb' END)
FROM unnest('{URLs,phrases,integers,uuids,addresses}'::text[]) keys, unnest('{10,1000,100000}'::int[]) rows \gexec

SELECT keys, rows AS "rows in a group", round(topk) AS "bytes stored", ratio(topk, topn) AS "of topn's", ratio(topk, frame) AS "of the frame",
       ratio(topk, own) AS "of the keys' text"
FROM sizes ORDER BY 1, 2;
SELECT ratio(exp(avg(ln(topk / topn))), 1) AS "of topn's, in the geometric mean" FROM sizes;
SELECT format($$
  SELECT %1$L AS keys, max(n) AS "largest n within topn's bytes" FROM generate_series(100, 300, 10) n
  WHERE (SELECT pg_column_size(topk_agg(%1$I, n)) FROM kinds WHERE i <= 100000) <= %2$s$$, keys, topn)
FROM sizes WHERE rows = 100000 AND topn > 0 \gexec
SELECT pg_column_size(topk_agg('/index.html'::text)) AS "bytes for one short key";

CREATE TABLE upserted AS SELECT topk_agg("URLs") AS s FROM kinds;
SELECT pg_current_wal_insert_lsn() AS start \gset
SELECT 'UPDATE upserted SET s = topk_add(s, key_of(1))' FROM generate_series(1, 200) \gexec
SELECT round((pg_current_wal_insert_lsn() - :'start') / 200) AS "bytes of WAL to rewrite a full sketch of URLs";
