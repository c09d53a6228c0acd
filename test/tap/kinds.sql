-- What a sketch knows of its keys' type, and the calls that it refuses.
\ir begin.psql

CREATE EXTENSION citext;
CREATE EXTENSION ltree;
CREATE TYPE mood AS ENUM ('sad', 'happy');

CREATE FUNCTION sketch_of(key text) RETURNS topk RETURN result_of(format('SELECT topk_agg(%s) FROM generate_series(1, 1000)', key));

SELECT is(listed(s), format('%s 1000/1000', printed), key), is(kind_of(s), kind, 'its kind')
FROM (VALUES
  ($$'a'$$, 'a', ''), ($$'a  '::char(3)$$, 'a', 'bpchar'), ('7::smallint', '7', 'int8'), ('1.500', '1.5', 'numeric'),
  ($$'-0'::float8$$, '0', 'float8'), ('true', 't', 'bool'), ($$'happy'::mood$$, 'happy', 'enum'),
  ($$timestamptz '2027-01-02 12:00+01'$$, '2027-01-02 11:00:00+00', 'timestamptz'),
  ($$interval '36 hours'$$, '1 day 12:00:00', 'interval'), ($$'a.b'::ltree::text$$, 'a.b', ''),
  ($$('a b', 1.0, ARRAY[ROW(date '2027-01-02')])$$, '("a b",1,"{(2027-01-02)}")', '(text,numeric,(date)[])')
) t (key, printed, kind), sketch_of(key) s \g (fieldsep='\n')

-- Text that is not held as given is read as the sketch's type. So is a key that casts to it implicitly.
SET timezone = 'Europe/Berlin';
SELECT is(result_of(format('SELECT topk_add(%L, %s, 1000)', s, other)), s || s, format('%s is added to %s', other, key)),
       results_eq(format('SELECT topk_count(%1$L, %2$s), (topk_bounds(%1$L, %2$s)).lower_bound, topk_size(topk_forget(%1$L, %2$s))', s, other),
                  'VALUES (1000::bigint, 1000::bigint, 0)', 'and found and erased')
FROM (VALUES
  ($$uuid 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'$$, $$'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'$$),
  ($$bytea '\xdeadbeef'$$, $$'\xdeadbeef'$$), ($$bytea 'abc'$$, $$'abc'$$), ($$inet '2001:db8::1'$$, $$'2001:DB8::1'$$),
  ($$inet '10.0.0.1'$$, $$inet '10.0.0.1'::text$$), ('7', $$' +07'$$), ('true', $$'yes'$$), ('2.0', '2'),
  ('1e20::float8', '1e20'), ('0.1::float4::float8', '0.1::float4'), ($$timestamp '2027-01-02'$$, $$date '2027-01-02'$$),
  ($$'a'::char(3)$$, $$'a  '$$), ($$macaddr8 '08:00:2b:ff:fe:01:02:03'$$, $$'0800.2b01.0203'$$),
  ($$timestamptz '2027-01-02 11:00Z'$$, $$'2027-01-02 12:00 Europe/Berlin'$$), ($$'happy'::mood$$, $$'happy'$$),
  ($$(inet '2001:db8::1', 80)$$, $$'(2001:DB8::1, 80)'$$), ($$(inet '2001:db8::1', 80)$$, $$('2001:DB8::1', 80)$$),
  ('ARRAY[1.5]', $$'{ 1.50 }'$$)
) t (key, other), sketch_of(key) s \g (fieldsep='\n')
RESET timezone;

SELECT refuses(format($$%s(sketch_of('7'), 'seven')$$, call), '22P02') FROM unnest('{topk_count,topk_add,topk_forget}'::text[]) call;
SELECT refuses(format('%s(sketch_of(%L), %s)', call, key, other), '42804 .* HINT Cast')
FROM unnest('{topk_count,topk_bounds,topk_forget}'::text[]) call,
     (VALUES ('current_date', 'now()'), ('7', '7.5'), ('(1, current_date)', '(1, now())'), ('(1, 2)', 'ROW(1)'),
             ($$bytea '7'$$, '7')) t (key, other);
SELECT refuses($$topk_changes(sketch_of('current_date'), sketch_of('now()'), 1)$$, '42804 .* HINT .*topk_to_distillate');
SELECT is((topk_changes(topk_to_distillate(sketch_of('7'))::topk, sketch_of('7.0'), 1)).max_change, 0::bigint, 'the way out works');

SELECT is(kind_of(s), kind, description) FROM sketch_of('7') numbers, sketch_of('true') truths, sketch_of($$'7'$$) texts,
LATERAL (VALUES
  (texts || numbers, 'int8', 'a sketch with no kind takes the other''s'), (numbers || texts, 'int8', 'on either side'),
  (numbers || truths || numbers, '*', 'different kinds are mixed for good'), (topk_add(numbers, true), '*', 'by an add too'),
  ((SELECT topk_union_agg(u) FROM unnest(ARRAY[texts, numbers, texts]) u), 'int8', 'the aggregate keeps a kind'),
  ((SELECT topk_union_agg(u) FROM unnest(ARRAY[truths, numbers, truths]) u), '*', 'and mixes two'),
  (topk_resize(topk_forget(numbers, 7), 0.5)::text::topk, 'int8', 'other operations keep it'),
  (topk_to_distillate(numbers)::topk, '', 'an export drops it')
) t (s, kind, description);
SELECT is(topk_count(sketch_of('7') || sketch_of('true'), 'seven'), 0::bigint, 'a mixed sketch takes text as it is');

SELECT is(topk_keys(s, 1, NULL::bytea), '{"\\xff00"}', 'typed lists give bytes'),
       is((SELECT key FROM topk_frequent(s, 0.5, NULL::bytea)), '\xff00', 'above a share'),
       is((SELECT key FROM topk_changes(topk_empty(1), s, 1, NULL::bytea)), '\xff00', 'and as changes')
FROM sketch_of($$bytea '\xff00'$$) s \g (fieldsep='\n')
SELECT is(topk_keys(words('10 9 9'), 2, NULL::int), '{9,10}', 'and read the keys of any sketch');
SELECT ok(topk_keys(words('ann'), 1, NULL::citext) = '{ANN}' AND topk_keys(words('[1]'), 1, NULL::jsonb) = '{[1.0]}',
          'also as a type that cannot be counted');
SELECT refuses($$topk_keys(words('a'), 1, NULL::int)$$, '22P02');

SELECT refuses(format('topk_agg(%s)', key), '0A000 type .* HINT .*[Cc]ast')
FROM unnest(ARRAY[$$'1.0'::jsonb$$, $$'{}'::json$$, 'point(1, 2)', 'numrange(1, 2)', $$'pg_class'::regclass$$,
                  $$'a'::ltree$$, $$ARRAY['a'::citext]$$, $$(1, '1'::jsonb)$$]) key;
SELECT refuses('topk_agg(key) FROM (VALUES (ROW(1)), (ROW(true))) t (key)', '42804');

CREATE TABLE people AS SELECT unnest('{Ann,ann,Bob}'::citext[]) AS name;
SELECT refuses(call || ' FROM people', '0A000 type citext .* HINT .*lower\(\)')
FROM unnest(ARRAY['topk_agg(name)', 'topk_agg(name, 0.1)', 'topk_space_saving_agg(name, 5, 1) OVER ()',
                  'topk_agg(name, 10 ORDER BY name) FROM people GROUP BY name UNION ALL SELECT NULL', 'topk_add(topk_empty(1), name)',
                  'topk_count(topk_empty(1), name)', 'topk_forget(topk_empty(1), name)']) call;
SELECT is(listed(topk_agg(lower(name), 10)) || '; ' || listed(topk_agg(name::text, 10)),
          'ann 2/2, bob 1/1; Ann 1/1, Bob 1/1, ann 1/1', 'both ways out work')
FROM people;
SELECT is(listed(result_of(format('SELECT topk_agg(%s) FROM people %s', key, clause))), 'Ann 1/1, Bob 1/1, ann 1/1', key || ' is as good a cast'),
       lives_ok(format('SELECT topk_count(topk_empty(1), %s) FROM people', key), 'also in a lookup')
FROM unnest(ARRAY['name::varchar', 'name::varchar(9)', 'name::bpchar', 'name::text COLLATE "C"', 'name::varchar COLLATE "C"']) key,
     unnest(ARRAY['', 'GROUP BY name IS NULL']) clause \g (fieldsep='\n')

-- Their names sort before and after the catalog's.
CREATE SCHEMA a;
CREATE SCHEMA z;
SELECT format('CREATE TYPE %1$s.uuid;
  CREATE FUNCTION %1$s.input(cstring) RETURNS %1$s.uuid LANGUAGE internal IMMUTABLE STRICT AS $$int4in$$;
  CREATE FUNCTION %1$s.output(%1$s.uuid) RETURNS cstring LANGUAGE internal IMMUTABLE STRICT AS $$int4out$$;
  CREATE TYPE %1$s.uuid (INPUT = %1$s.input, OUTPUT = %1$s.output, LIKE = int)', schema)
FROM unnest('{a,z}'::text[]) schema \gexec
SELECT is(topk_count(sketch_of($$md5('a')::uuid$$), md5('a')), 1000::bigint, 'a type of the same name does not shadow a built-in one');

-- Each of these resolved in 1.0.0, which had no anyelement overloads.
CREATE DOMAIN quantity AS int;
SELECT is(listed(result_of('SELECT ' || format(call, key))), printed || ' 1/1',
          left(format(call, key), 60))
FROM (VALUES ('7', '7'), ('7::smallint', '7'), ('7::quantity', '7'), ($$'a'$$, 'a'), ($$'a'::varchar$$, 'a'), ($$'a '::char(2)$$, 'a'),
             ($$'a'::name$$, 'a'), ($$'a'::"char"$$, 'a'), ($$cidr '10.0.0.1/32'$$, '10.0.0.1')) t (key, printed),
     unnest(ARRAY['topk_agg(%s, 0.5)', $$topk_agg(%s, '0.5', '1')$$, 'topk_agg(%s, 0.5::float4, 1::smallint)',
                  $$topk_space_saving_agg(%s, '5')$$, 'topk_space_saving_agg(%s, 5::smallint, 1)', 'topk_add(topk_empty(0.5), %s)',
                  format('topk_add(%L, %%s, 1)', topk_empty(0.5)),
                  'topk_add(topk_forget(topk_empty(0.5), %1$s), %1$s, 1 + topk_count(topk_empty(0.5), key => %1$s)
                                                                     + (topk_bounds(topk_empty(0.5), %1$s)).upper_bound)']) call;

\ir end.psql
