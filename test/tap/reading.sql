-- Lists, thresholds, lookups and changes.
\ir begin.psql

CREATE FUNCTION rows_of(call text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  joined text;
BEGIN
  EXECUTE format($q$SELECT coalesce(string_agg(r::text, ' '), '') FROM sample, %s r$q$, call) INTO joined;
  RETURN joined;
END $$;

-- Total 20 and error 1; a is at 10/9, and e and f at 4/3.
CREATE TABLE sample AS SELECT words('a a a a b c d a a a a a a e e e f f f') || words('') AS s;
UPDATE sample SET s = topk_add(s, 'a');

SELECT is(rows_of(call), expected, call) FROM (VALUES
  ('topk_list(s)', '(a,11,10,t) (e,4,3,f) (f,4,3,t)'),
  ('topk_list(s, NULL, NULL::name)', '(a,11,10,t) (e,4,3,f) (f,4,3,t)'),
  ($$topk_list(words_in_slots('a a a b b c c', 2))$$, '(a,3,3,f) (c,4,2,t)'),
  ('topk_list(NULL, 1, NULL::int)', ''),
  ('topk_frequent(s, NULL, NULL::int)', ''),
  ('topk_changes(s, NULL, 1, NULL::int)', ''),
  ('topk_list(s, 2)', '(a,11,10,t) (e,4,3,f)'),
  ('topk_list(s, 2147483647)', '(a,11,10,t) (e,4,3,t) (f,4,3,t)'),
  ('topk_list(s, 0)', ''),
  ('topk_list(NULL)', ''),
  ($$topk_list(words('a a b b'), 1)$$, '(a,2,2,t)'),
  ($$topk_list(words('p q r s p q r s p'))$$, '(p,3,1,f)'),
  ('topk_list_bytes(s, 1)', '("\\x61",11,10,t)'),
  ('topk_keys(s, 2)', '{a,e}'),
  ('topk_keys(s, 0)', '{}'),
  ('topk_frequent(s, 0.2)', '(a,11,10,t)'),
  ('topk_frequent(s, 0.15)', '(a,11,10,t) (e,4,3,f) (f,4,3,f)'),
  ('topk_frequent(s, 0.05)', '(a,11,10,t) (e,4,3,t) (f,4,3,t)'),
  ('topk_frequent(s, 1)', ''),
  ('topk_frequent(topk_empty(0.5), 0)', ''),
  ($$topk_count(s, 'e')$$, '4'),
  ($$topk_count(s, 'b')$$, '0'),
  ($$topk_bounds(s, 'e')$$, '(3,4)'),
  ($$topk_bounds(s, 'b')$$, '(0,1)'),
  ($$topk_changes(words_in_slots('z z z z z z z z a a a', 9), s, 9)$$, '(a,7,8) (z,-8,-7) (e,3,4) (f,3,4)'),
  ('topk_changes(s, s, 2)', '(a,-1,1) (e,-1,1)'),
  ('topk_changes(s, s, 0)', '')
) t (call, expected);

SELECT refuses('topk_frequent(s, 0.04) FROM sample', '22023 share must be at least 0.05 ');
SELECT is(rows_of(call), expected, description) FROM (VALUES
  ($$topk_frequent(topk_add(topk_add(topk_empty(0.5), 'a', 29), 'b', 71), 0.29)$$, '(b,71,71,t)',
   '29 is not above 0.29 of 100'),
  ($$topk_frequent(topk_add(topk_add(topk_empty(0.5), 'a', 4000000000000000001), 'b', 3999999999999999999), 0.5)$$,
   '(a,4000000000000000001,4000000000000000001,t)', 'thresholds are exact past 2^53'),
  ($$topk_frequent(topk_add(topk_add(topk_empty(0.5), 'a', 8100000000000001), 'b', 900000000000000), 0.9)$$,
   '(a,8100000000000001,8100000000000001,t)', 'and just short of it'),
  ($$topk_frequent(words('a b b'), 1 / 3::float8)$$, '(b,2,2,t)', '1 is not above a third of 3'),
  ($$topk_frequent(words_in_slots('a b c d e f', 3), 1 / 3::float8)$$, '', 'a sketch answers for its own epsilon')
) t (call, expected, description);

-- Packed, and as 1.1.0 stored it: out of line, where a short list reads slices, and compressed, where it cannot.
CREATE TABLE stored (packed topk, plain topk, squeezed topk);
ALTER TABLE stored ALTER squeezed SET STORAGE extended;
INSERT INTO stored SELECT s, unchecked(s::bytea), unchecked(s::bytea) FROM unnest('{1,10000000000}'::bigint[]) weight, LATERAL (
  SELECT unnest(ARRAY[topk_agg(k, 0.0001, weight), topk_space_saving_agg(k, 9000, weight)])
  FROM (SELECT k || k || left(md5(k), 12) FROM (SELECT skewed_key(1e6) FROM generate_series(1, 40000)) r (k)) t (k)) t (s);

SELECT ok(pg_column_compression(plain) IS NULL AND pg_column_compression(squeezed) IS NOT NULL, 'stored both ways')
FROM stored;
SELECT results_eq(format('SELECT %s FROM stored', format(call, form)),
                  format('SELECT %s FROM stored', format(call, 'squeezed')), call)
FROM unnest(ARRAY['topk_list(%s, 10)::text', 'topk_list(%s, 700)::text', 'topk_keys(%s, 1)', 'topk_keys(%s, 0)',
                  'topk_frequent(%s, 0.004)::text', 'topk_total(%s)', 'topk_size(%s)', 'topk_add(%s, 1)']) call,
     unnest('{packed,plain}'::text[]) form;

CREATE FUNCTION buffers(query text) RETURNS int
RETURN substring(plan_of('(ANALYZE, BUFFERS) ' || query) FROM 'shared hit=(\d+)')::int;
SELECT cmp_ok(buffers(format('SELECT %s FROM stored', format(call, form))), '<',
              buffers(format('SELECT topk_size(%1$s || %1$s) FROM stored', form)) / 4, format(call, form) || ' reads little')
FROM unnest(ARRAY['topk_total(%s)', 'topk_list(%s, 10)', 'topk_frequent(%s, 0.04)']) call, unnest('{packed,plain}'::text[]) form;

\ir end.psql
