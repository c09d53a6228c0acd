-- One value must never be counted under two spellings, nor two values under one.
\ir begin.psql

CREATE FUNCTION sketch_of(key text) RETURNS topk RETURN result_of(format('SELECT topk_agg(%s) FROM generate_series(1, 10)', key));

CREATE TABLE unions (call) AS VALUES
  ('%1$s || %2$s'), ('%2$s || %1$s'), ('topk_union_agg(s) FROM unnest(ARRAY[%1$s, %2$s]) s'),
  ('topk_union_agg(s) FROM unnest(ARRAY[%2$s, topk_empty(100), %1$s]) s'),
  ($$topk_union_agg(s) FROM unnest(ARRAY[%1$s, sketch_of('md5(1::text)::uuid'), %2$s]) s$$);

SELECT refuses(format(call, format('sketch_of(%L)', a), format('sketch_of(%L)', b)), '42804 one value is spelled ' || named)
FROM unions, (VALUES
  ('true', 'true::text', '"true" in text keys and "t" in bool keys'),
  ($$inet '10.0.0.1'$$, $$inet '10.0.0.1'::text$$, '"10.0.0.1/32" in .* and "10.0.0.1" in inet'),
  ($$date '2027-01-02'$$, $$timestamp '2027-01-02'$$, '"2027-01-02" .* and "2027-01-02 00:00:00"'),
  ($$date '2027-01-02'$$, $$timestamptz '2027-01-02 00:00Z'$$, ''), ('1.5', '1.50::text', ''), ('0.1::float4', '0.1::float4::float8', ''),
  ($$bytea 'a'$$, $$bytea 'a'::text$$, ''), ('(1, true)', '(1, true::text)', ''), ('ARRAY[1.5]', 'ARRAY[1.50]::text', '')
) t (a, b, named);

SELECT is(listed(result_of('SELECT ' || format(call, quote_literal(a) || '::topk', quote_literal(b) || '::topk'))), expected, expected)
FROM unions, (VALUES
  (sketch_of('7'), sketch_of('7::text'), '7 20/20'), (sketch_of('7'), sketch_of('7.00'), '7 20/20'),
  (sketch_of('true'), topk_resize(topk_to_distillate(sketch_of('true'))::topk, 100), 't 20/20'),
  (sketch_of('7'), sketch_of($$'seven'$$), '7 10/10, seven 10/10'), (sketch_of($$'a'::char(3)$$), sketch_of($$'a'$$), 'a 20/20')
) t (a, b, expected) WHERE call !~ 'sketch_of';

SELECT refuses(call || $$ FROM sketch_of('true::text') s$$, '42804 one value is spelled')
FROM unnest(ARRAY['topk_add(s, true)', 'topk_count(s, true)', 'topk_forget(s, true)', $$topk_changes(s, sketch_of('true'), 1)$$]) call;

SELECT is(listed(s::text::topk), expected, expected)
FROM (VALUES ($$''::oidvector::oid[]$$, $$'{}'$$, '{} 2/2'),
             ($$interval '178956970 years 7 mons 31 days'$$, $$'178956970 years 6 mons 61 days'$$, '178956970 years 7 mons 31 days 2/2'),
             ($$interval '-178956970 years -7 mons -61 days'$$, $$'-178956970 years -6 mons -91 days'$$, '-178956970 years -8 mons -31 days 2/2')
     ) t (a, b, expected), result_of(format('SELECT topk_agg(key) FROM (VALUES (%s), (%s)) t (key)', a, b)) s;

-- A type that tells apart two values which print alike.
CREATE TYPE blurred;
CREATE FUNCTION blurred_in(cstring) RETURNS blurred LANGUAGE internal IMMUTABLE STRICT AS 'int4in';
CREATE FUNCTION blurred_out(blurred) RETURNS cstring LANGUAGE internal IMMUTABLE STRICT AS 'boolout';
CREATE TYPE blurred (INPUT = blurred_in, OUTPUT = blurred_out, LIKE = int);
CREATE CAST (blurred AS int) WITHOUT FUNCTION AS IMPLICIT;
SELECT refuses($$topk_agg(ROW(key)) FROM unnest('{1,2}'::blurred[]) key$$, '0A000 two different topk keys');

SET array_nulls = off;
SELECT is(topk_count(topk_agg(key), '{NULL, 1.50}'), 1::bigint, 'array_nulls does not change a lookup'),
       is(topk_size(topk_add(topk_agg(key), '{NULL, 1.50}')), 1, 'nor an add')
FROM (SELECT ARRAY[NULL, 1.5]) t (key) \g (fieldsep='\n')
RESET array_nulls;

CREATE TYPE pair AS (a int, b text);
CREATE FUNCTION add_pair(sketch topk, key pair) RETURNS topk LANGUAGE plpgsql AS 'BEGIN RETURN topk_add(sketch, key); END';
SELECT is(listed(add_pair(topk_empty(1), '(1,x)')), '(1,x) 1/1', 'a row type');
ALTER TYPE pair ADD ATTRIBUTE c numeric, DROP ATTRIBUTE a;
SELECT is(add_pair(topk_empty(1), '(x,1.50)'), topk_add(topk_empty(1), '(x,1.5)'::pair), 'that is altered within a session');

\ir end.psql
