-- What the catalogs say, and the row estimates.
\ir begin.psql

CREATE TABLE rollup AS SELECT topk_empty(0.01) AS s;
ANALYZE rollup;

SELECT matches(plan_of('SELECT * FROM rollup, ' || call), format('Function Scan.* rows=%s ', estimate), call) FROM (VALUES
  ('topk_list(s, 37)', 37), ('topk_list_bytes(s, 3)', 3), ('topk_list(n => 5, sketch => s)', 5),
  ('topk_changes(s, s, 21)', 21), ('topk_frequent(s, 0.002)', 50), ('topk_frequent(s, 0)', 10),
  ('topk_list(s, 4, NULL::int)', 4), ('topk_list(s, NULL, NULL::int)', 1000), ('topk_frequent(s, 0.002, 1)', 50),
  ('topk_list(s)', 1000), ('topk_list(s, topk_size(s))', 10), (format('topk_list(%L)', words('a b c')), 3)
) t (call, estimate);

CREATE VIEW members AS
SELECT classid, objid, pg_describe_object(classid, objid, 0) AS name FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'topk');
SELECT cmp_ok(count(*), '>', 100::bigint, 'the extension''s objects are found') FROM members;
SELECT is_empty($$SELECT name FROM members WHERE obj_description(objid, classid::regclass::name) IS NULL$$,
                'each has a comment');
SELECT is_empty($$SELECT name FROM members JOIN pg_proc p ON (classid, objid) = (p.tableoid, p.oid)
                  WHERE (provolatile, proparallel) <> ('i', 's')$$, 'each function is immutable and parallel safe');

\ir end.psql
