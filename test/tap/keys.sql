-- Typed keys, long keys and erasure.
\ir begin.psql

CREATE TABLE typed AS
SELECT r * -7919 AS bigint, md5(r::text)::uuid AS uuid, convert_to(r::text, 'UTF8') AS bytea, r % 5 + 1 AS weight,
       CASE r % 3 WHEN 0 THEN inet '10.0.0.0' + r WHEN 1 THEN inet '2001:db8::' + r
                  ELSE set_masklen(inet '10.0.0.1', r::int % 33) END AS inet
FROM (SELECT floor(2000 ^ random())::bigint FROM generate_series(1, 3000)) t (r);
INSERT INTO typed VALUES (-9223372036854775808, repeat('f', 32)::uuid, '', 999, '::ffff:1.2.3.4/100'),
                         (9223372036854775807, repeat('0', 32)::uuid, '0', 999, '::');

CREATE TABLE types (key, printed) AS VALUES
  ('"bigint"', $$format('%s', "bigint")$$), ('uuid', $$format('%s', uuid)$$),
  ('inet', $$format('%s', inet)$$), ('bytea', $$convert_from(bytea, 'UTF8')$$);

-- Keys that tie at the last cut are drawn by lot, which goes by their binary form.
CREATE FUNCTION without_ties(s topk) RETURNS text
RETURN contents(topk_forget_all(s, ARRAY(SELECT key FROM topk_list(s) WHERE count = topk_error(s))));

SELECT is(without_ties(result_of('SELECT ' || format(aggregate, key, weight) || ' FROM typed')),
          without_ties(result_of('SELECT ' || format(aggregate, printed, weight) || ' FROM typed')), format(aggregate, key, weight))
FROM types, builds, unnest('{"",", weight"}'::text[]) weight;

SELECT results_eq(format('SELECT %s FROM (TABLE typed LIMIT 50) t, CAST (%L AS topk) s', format(call, key), s),
                  format('SELECT %s FROM (TABLE typed LIMIT 50) t, CAST (%L AS topk) s', format(call, printed), s),
                  format(call, key))
FROM types, result_of(format('SELECT topk_agg(%s, 0.02) FROM typed', key)) s,
     unnest(ARRAY['topk_add(s, %s)', 'topk_add(s, %s, 3)', 'topk_forget(s, %s)', 'topk_count(s, %s)',
                  '(topk_bounds(s, %s)).*']) call;

SELECT is(listed(topk_add(topk_add(topk_empty(0.5), inet '10.0.0.1'), cidr '10.0.0.0/8')),
          '10.0.0.0/8 1/1, 10.0.0.1 1/1', 'an address has no /32');
SELECT is(listed(topk_agg(7::smallint, 0.5) || topk_agg(7, 0.5) || topk_agg('7'::varchar, 0.5)), '7 3/3',
          'smaller integers and varchar');

-- Each pair differs in its last byte alone.
CREATE TABLE long_keys (key text, copies int);
INSERT INTO long_keys SELECT '', 70;
INSERT INTO long_keys
SELECT stem || ending, copies + ending::int
FROM (VALUES (repeat('a', 299), 60), (repeat('b', 9999), 50), (repeat('c', 1048575), 40),
             ((SELECT left(string_agg(md5(i::text), ''), -1) FROM generate_series(1, 32768) i), 30)) t (stem, copies),
     unnest('{1,2}'::text[]) ending;
SELECT is(array_agg(DISTINCT (length(key), pg_column_compression(key) IS NOT NULL)::text),
          '{"(0,f)","(10000,t)","(1048576,f)","(1048576,t)","(300,f)"}', 'some are compressed, some not')
FROM long_keys;

CREATE TABLE long_sketches AS
SELECT result_of(format('SELECT %s FROM long_keys, generate_series(1, copies)', format(aggregate, 'key', ''))) AS s FROM builds;
SELECT results_eq(format('SELECT md5(key), count FROM topk_list((SELECT s FROM long_sketches WHERE ctid = %L), 9)', ctid),
                  'SELECT md5(key), copies::bigint FROM long_keys ORDER BY copies DESC', 'long keys stay whole and apart')
FROM long_sketches;
SELECT ok(bool_and(topk_count(topk_add(s || s, key), key) = 2 * copies + 1), 'through union, add and lookup')
FROM long_sketches, long_keys;

SELECT results_eq($$SELECT key FROM topk_list_bytes((SELECT topk_agg(k, 0.1) FROM unnest(
                      '{\\xff,\\x0000,\\x00,\\x7f,""}'::bytea[]) k))$$,
                  $$SELECT unnest('{"",\\x00,\\x0000,\\x7f,\\xff}'::bytea[])$$, 'ties go by unsigned bytes');

CREATE TABLE people AS
SELECT s AS before, topk_forget(s, 'ann@example.com') AS after
FROM builds, result_of(format($$SELECT %s FROM generate_series(1, 3000) i$$,
  format(aggregate, $$CASE WHEN i % 9 = 0 THEN 'ann@example.com' ELSE skewed_key(500) END$$, ''))) s;
SELECT ok(position('ann@' IN before::bytea) > 0 AND position('ann@' IN after::bytea) = 0, 'a forgotten key''s bytes are gone'),
       is((topk_total(after), topk_error(after)), (topk_total(before), topk_error(before)), 'total and error stay'),
       is(listed(after), regexp_replace(listed(before), 'ann@\S+ \S+ ', ''), 'the other keys stay'),
       is(topk_forget(after::bytea::topk, 'ann@example.com'), after, 'forgetting again changes nothing')
FROM people \g (fieldsep='\n')

\ir end.psql
