-- Keys of many types, under many session settings, against GROUP BY.
\ir begin.psql

CREATE TYPE mood AS ENUM ('sad', 'so so', 'NULL', 'a,"b"');
CREATE DOMAIN price AS numeric CHECK (VALUE IS DISTINCT FROM 13);
CREATE DOMAIN digest AS bytea;
CREATE TYPE flow AS (source inet, gone int, at timestamptz, port int);
ALTER TYPE flow DROP ATTRIBUTE gone;

-- Several of the values of each type are equal, yet spelled differently.
CREATE TABLE samples (type text, spellings text[]);
INSERT INTO samples VALUES
  ('boolean', '{t,yes,f}'), ('smallint', '{-32768,0,7}'), ('integer', '{-1,2147483647}'), ('oid', '{1,4294967295}'),
  ('bigint', '{-9223372036854775808,1}'), ('numeric', '{1.5,1.50,1.500,2,2.0,0,-0.00,NaN,Infinity,1e30,1e-70,100}'),
  ('price', '{1.0,1,2}'), ('float8', '{0,-0,NaN,-NaN,0.1,0.30000000000000004,0.3,1e300,-Infinity}'),
  ('float4', '{0,-0,NaN,0.1,1.0000001,1}'), ('money', '{1,1.00,-1234.5}'),
  ('date', '{2027-01-02,2027-02-01,0044-03-15 BC,infinity}'), ('time', '{12:00,12:00:00.5,24:00}'),
  ('timetz', '{12:00+01,11:00+00}'), ('timestamp', '{2027-01-02 03:04:05.6,2027-02-01,-infinity}'),
  ('timestamptz', '{2027-01-02 12:00+01,2027-01-02 11:00+00,0044-03-15 12:00+00 BC,infinity}'),
  ('interval', '{1 day,24 hours,1 mon,30 days,-1 day +1 hour,-23 hours,1 year -1 sec,-1 year -1 day}'),
  ('mood', ARRAY['sad', 'so so', 'NULL', 'a,"b"']), ('macaddr', '{08:00:2b:01:02:03,0800.2B01.0203,ff:ff:ff:ff:ff:ff}'),
  ('macaddr8', '{08:00:2b:01:02:03:04:05}'), ('inet', '{10.0.0.1,10.0.0.1/32,10.0.0.1/8,2001:DB8::1}'),
  ('cidr', '{10.0.0.1/32,10/8}'), ('uuid', '{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,a0eebc999c0b4ef8bb6d6bb9bd380a11}'),
  ('varbit', '{1,10,010,""}'), ('pg_lsn', '{0/1,A/b}'), ('tid', '{"(1,2)","(2,1)"}'),
  ('bytea', ARRAY['\x41', 'A', '', '\x5c22']), ('digest', ARRAY['\x41', 'B']), ('bpchar', '{a,"a  "," a",""}'),
  ('name', '{a,A}'), ('"char"', '{a,b}'), ('varchar', '{a,"a "}'),
  ('text', ARRAY['', 'NULL', 'a b', '"', '\', '(,)', '{}', 'é', repeat('long', 100), repeat('toasted', 9000)]),
  ('flow', '{"(10.0.0.1,2027-01-02 12:00+01,80)","(10.0.0.1/32,2027-01-02 11:00Z,80)","(,,)","(::1,,1)"}'),
  ('numeric[]', '{"{1.0,2}","{1,2.00}","[0:1]={1,2}","{{1},{2}}","{}","{NULL}","{{1,2}}"}');

-- Each type on its own, in an array, and deep inside rows and arrays.
CREATE TABLE cases (name text, type text);
CREATE PROCEDURE make_case(name text, type text, expression text, spellings text[], base text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('CREATE TABLE %I AS SELECT (%s)::%s AS key FROM (
                    SELECT ($1[1 + floor(random() * (cardinality($1) + 1))])::%4$s AS a,
                           ($1[1 + floor(random() * 2)])::%4$s AS b FROM generate_series(1, 250)) t',
                 name, expression, type, base) USING spellings;
  INSERT INTO cases VALUES (name, type);
END $$;
SELECT format('CALL make_case(%L, %L, %L, %L, %2$L)', 'plain ' || type, type, 'a', spellings),
       format('CREATE TYPE %I AS (one %s, many %2$s[], nested flow)', 'box ' || type, type),
       format('CALL make_case(%L, %L, %L, %L, %L)', 'nested ' || type, format('%I[]', 'box ' || type),
              $$ARRAY[ROW(a, CASE WHEN b IS NOT NULL THEN ARRAY[b, b] END, ROW('::1', '2027-01-02 12:00Z', 1))]$$, spellings, type)
FROM samples \gexec

-- The sketch has room for every key, so it must equal GROUP BY. Returns what is wrong.
CREATE FUNCTION fault(name text, type text, s topk) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  fault text;
BEGIN
  EXECUTE format($query$
    WITH exact AS (SELECT key, count(*) FROM %I WHERE num_nulls(key) = 0 GROUP BY 1),
         typed AS (SELECT key, count FROM topk_list($1, NULL, NULL::%s))
    SELECT CASE
      WHEN EXISTS (TABLE exact EXCEPT ALL TABLE typed) OR EXISTS (TABLE typed EXCEPT ALL TABLE exact) THEN 'differs from GROUP BY'
      WHEN EXISTS (SELECT FROM typed WHERE topk_count($1, key) <> count) THEN 'a typed key is lost'
      WHEN EXISTS (SELECT FROM topk_list($1) WHERE topk_count($1, key) <> count) THEN 'a listed key is lost'
      WHEN EXISTS (SELECT FROM jsonb_to_recordset(topk_summary($1, 99) -> 'keys') j (key text, count bigint)
                   WHERE topk_count($1, key) <> count) THEN 'a key of the summary is lost'
      WHEN EXISTS (SELECT FROM %1$I r JOIN exact e USING (key) WHERE topk_count($1, r.key) <> count
                   OR (topk_bounds(topk_add($1, r.key), e.key)).lower_bound <> count + 1
                   OR topk_count(topk_forget($1, r.key), e.key) <> 0) THEN 'a spelling is lost'
    END $query$, name, type) INTO fault USING s;
  RETURN fault;
END $$;

CREATE TABLE built AS SELECT name, type, result_of(format('SELECT topk_agg(key) FROM %I', name)) AS s FROM cases;
SELECT is(fault(name, type, s), NULL, name) FROM built;

-- Under the default settings, each value's own text finds it too. A cast is how users get that text.
CREATE FUNCTION found_by_text(name text, s topk) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  found boolean;
BEGIN
  EXECUTE format('SELECT bool_and(topk_count($1, key::text) = topk_count($1, key)) FROM %I', name) INTO found USING s;
  RETURN found;
END $$;
SELECT ok(found_by_text(name, s), name || ' is found by its cast to text') FROM built;

CREATE FUNCTION under(settings text[]) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  setting text[];
BEGIN
  FOREACH setting SLICE 1 IN ARRAY settings LOOP
    PERFORM set_config(setting[1], setting[2], true);
  END LOOP;
  RETURN NEXT is(string_agg(name, ', '), NULL, 'the same bytes and answers under ' || settings::text) FROM built
  WHERE result_of(format('SELECT topk_agg(key) FROM %I', name)) <> s OR fault(name, type, s) IS NOT NULL;
  RETURN NEXT ok(bool_and(current_setting(settings[i][1]) = settings[i][2]), 'which are left as they were')
  FROM generate_subscripts(settings, 1) i;
END $$;
SELECT under('{{datestyle,"SQL, DMY"},{timezone,Asia/Kolkata},{intervalstyle,sql_standard},{extra_float_digits,-3}}');
SELECT under('{{datestyle,"German, DMY"},{bytea_output,escape},{intervalstyle,iso_8601},{array_nulls,off},{lc_monetary,POSIX}}');

\ir end.psql
