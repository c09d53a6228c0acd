-- The inputs, each made only if a chosen operation needs it.

-- A rank from a Zipf law of exponent 1 over a million keys.
CREATE FUNCTION skewed_rank() RETURNS bigint VOLATILE RETURN floor(1e6::float8 ^ random());

CREATE FUNCTION key_of(rank bigint) RETURNS text IMMUTABLE
RETURN '/p/' || left(md5(rank::text) || rank::text || '.html', 7 + abs(hashint8(rank) % 31));

-- OFFSET 0 has each row draw one rank, however often the columns use it.
INSERT INTO datasets (name, query)
SELECT name, format('CREATE TABLE %I AS SELECT %s FROM (SELECT i, %s AS r
                       FROM (SELECT generate_series(1, %s) i) g OFFSET 0) s', name, columns, rank, rows)
FROM (VALUES
  ('skewed', 'key_of(r) AS key', 'skewed_rank()', :rows),
  ('long', 'repeat(md5(r::text), 4) AS key', 'skewed_rank()', :rows),
  ('short', $$left(md5(r::text), 1 + abs(hashint8(r) % 3) + least(4, log(r)::int))$$ || ' AS key', 'skewed_rank()', :rows),
  ('flat', 'key_of(r) AS key', 'floor(random() * 1e9)::bigint', :rows),
  ('few', 'key_of(r) AS key', 'floor(random() * 150)::bigint', :rows),
  ('bigints', 'r * 7919 AS key', 'skewed_rank()', :rows),
  ('uuids', 'md5(r::text)::uuid AS key', 'skewed_rank()', :rows),
  ('inets', $$inet '10.0.0.0' + r * 13 AS key$$, 'skewed_rank()', :rows),
  ('weighted', 'ceil(1e5::float8 ^ random())::bigint AS weight, key_of(r) AS key', 'skewed_rank()', :rows),
  ('rising', 'i::bigint AS weight, key_of(r) AS key', 'i::bigint', :rows),
  ('grouped', 'i % 200000 AS many_groups, i * 7919::bigint % (' || :rows * 4 / 15 || ') AS tiny_groups,
               i % 1000 AS bytes, key_of(r) AS url', 'skewed_rank()', :rows * 2 / 5)
) t (name, columns, rank, rows);

-- A week of a web log: nine columns, in time order, with the key in the eighth and some NULLs.
INSERT INTO datasets (name, query) VALUES ('log', format($$
  CREATE TABLE log AS
  SELECT timestamptz '2027-01-01' + i * (interval '7 days' / %1$s) AS at, i::bigint AS id,
         floor(51 ^ random())::int AS site, floor(4000 ^ random())::int AS tenant,
         CASE WHEN random() < 0.9 THEN 200 ELSE 404 END::smallint AS status, floor(200 * 500 ^ random())::int AS bytes,
         CASE WHEN random() < 0.8 THEN chr(65 + floor(26 ^ random())::int) || 'E' END AS country,
         CASE WHEN random() < 0.98 THEN key_of(r) END AS url, (100 * random())::float4 AS ms
  FROM (SELECT i, skewed_rank() AS r FROM (SELECT generate_series(0, %1$s - 1) i) g OFFSET 0) s$$, :rows));

INSERT INTO datasets (name, query)
SELECT 'partitioned', format($$CALL load('log'); CREATE TABLE partitioned (LIKE log) PARTITION BY RANGE (at); %s
                               INSERT INTO partitioned TABLE log$$,
  string_agg(format('CREATE TABLE partitioned_%s PARTITION OF partitioned FOR VALUES FROM (%L) TO (%L);',
                    day, date '2027-01-01' + day, date '2027-01-02' + day), ' '))
FROM generate_series(0, 6) day;

INSERT INTO datasets (name, query)
SELECT method || '_log', format($$CALL load('log'); CREATE TABLE %1$s_log AS TABLE log; CREATE INDEX ON %1$s_log USING %1$s (at)$$, method)
FROM unnest('{btree,brin}'::text[]) method;

INSERT INTO datasets (name, query) VALUES ('lookups', $$
  CREATE TABLE lookups AS SELECT key_of(i) AS key FROM generate_series(1, 20000) i;
  CREATE TABLE lookup_sketch AS SELECT topk_agg(key, 2000) AS sketch FROM lookups;
  ANALYZE lookup_sketch$$);

-- A sketch as a bare frame, which is what it would take without packing.
CREATE FUNCTION bare(bytea) RETURNS topk AS 'byteasend' LANGUAGE internal STRICT;

-- Stored sketches, from the same rows for every contender. Each row holds two.
CREATE FUNCTION store(name text, sketches int, rows int, sizing float8, epsilon float8)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  builds text := format('topk_agg(key, %1$s) AS topk, bare(topk_agg(key, %1$s)::bytea) AS bare', sizing);
  columns text[] := '{topk,bare}';
BEGIN
  IF has('topn') THEN
    builds := builds || ', topn_add_agg(key) AS topn';
    columns := columns || '{topn}';
  END IF;
  IF has('datasketches') THEN
    builds := builds || format(', frequent_strings_sketch_build(%s, key) AS ds', log(2, topk_sizing(epsilon))::int);
    columns := columns || '{ds}';
  END IF;
  RETURN format($script$
    SET LOCAL topn.number_of_counters = %6$s;
    CREATE TEMP TABLE built ON COMMIT DROP AS SELECT id, s.* FROM generate_series(0, %2$s) id,
      LATERAL (SELECT %4$s FROM (SELECT key_of(r) AS key FROM (
        SELECT skewed_rank() r FROM generate_series(id, id + %3$s - 1) OFFSET 0) g) k) s;
    CREATE TABLE %1$I AS SELECT a.*, %5$s FROM built a JOIN built b ON b.id = a.id + 1$script$,
    name, sketches, rows, builds,
    (SELECT string_agg(format('b.%1$s AS next_%1$s', c), ', ') FROM unnest(columns) c), round(1 / epsilon));
END $$;

-- topk gets the sizing, and the peers are sized by the epsilon.
CREATE TABLE stores (ord, dataset, label, sketches, rows, sizing, epsilon) AS VALUES
  (1, 'stored', '', 1000, 6900, 100, 0.001), (2, 'stored_epsilon', ', epsilon 0.001', 300, 6900, 0.001, 0.001),
  (3, 'stored_small', ', n = 10', 2000, 1000, 10, 0.01), (4, 'stored_large', ', n = 10000', 4, 1000000, 10000, 0.00001);

INSERT INTO datasets (name, query) SELECT dataset, store(dataset, sketches, rows, sizing, epsilon) FROM stores;

-- A sketch for each event, as a live rollup writes. Each contender has a table to itself, and so it has for a cold read.
INSERT INTO datasets (name, query)
SELECT 'single', 'CREATE TABLE single AS SELECT key_of(r) AS key, i FROM (SELECT skewed_rank() r, i FROM generate_series(1, 200000) i OFFSET 0) g;' ||
       string_agg(format('CREATE TABLE single_%s AS SELECT %s AS s FROM single GROUP BY i', name, build), ';')
FROM (VALUES ('topk', 'topk_agg(key)'), ('datasketches', 'frequent_strings_sketch_build(12, key)')) t (name, build) WHERE has(name);

INSERT INTO datasets (name, query) VALUES ('cold', $$
  CALL load('stored'); CREATE TABLE cold AS SELECT topk FROM stored; CREATE TABLE cold_bare AS SELECT bare FROM stored$$);

-- Five kinds of key, for the bytes stored. The phrases are in the order of their text.
INSERT INTO datasets (name, query) VALUES ('kinds', $$
  CREATE TABLE kinds AS
  SELECT i, key_of(r) AS "URLs", phrase AS phrases, r * 7919 AS integers, md5(r::text)::uuid AS uuids, inet '10.0.0.0' + r * 13 AS addresses
  FROM (SELECT i, phrase, skewed_rank() AS r FROM phrases WHERE i <= 700000 OFFSET 0) s$$);

-- The same sketches in each outside form.
INSERT INTO datasets (name, query)
SELECT name || '_exported', format('
  CALL load(%1$L);
  CREATE TABLE %1$I_exported (hex text, frame bytea, envelope jsonb, image bytea);
  ALTER TABLE %1$I_exported ALTER hex SET STORAGE external, ALTER frame SET STORAGE external,
    ALTER envelope SET STORAGE external, ALTER image SET STORAGE external;
  INSERT INTO %1$I_exported SELECT topk, topk, topk_to_json(topk), topk_to_datasketches(topk) FROM %1$I', name)
FROM unnest('{stored,stored_small,stored_large}'::text[]) name;
