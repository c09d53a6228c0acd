-- Many lookups in one sketch, which get an index.
\ir begin.psql

CREATE TABLE keys AS SELECT i, md5(i::text) AS key FROM generate_series(1, 3000) i;
CREATE TABLE sketches (id int, s topk, squeezed topk);
ALTER TABLE sketches ALTER squeezed SET STORAGE main;

-- The sketches of each size have the same length, total and error. Only their keys differ.
INSERT INTO sketches SELECT 10 * size + part, s, s
FROM unnest('{3,90,900}'::int[]) size, generate_series(0, 2) part,
     LATERAL (SELECT topk_agg(key, 100, 1 + i / 3 % 2) FROM keys WHERE i % 3 = part AND i BETWEEN 6 AND 5 + 6 * (size / 2)) t (s);

SET enable_hashjoin = off;
SELECT is(answer_of(format('SELECT id, key, topk_count(%1$s, key), (topk_bounds(%1$s, key)).* FROM (TABLE sketches OFFSET 0) t,
                            LATERAL (SELECT * FROM keys WHERE i < 300 + id - id OFFSET 0) k', sketch)),
          answer_of('SELECT id, key, coalesce(count, 0) a, coalesce(lower_bound, 0) b, coalesce(count, 0) c
                     FROM sketches CROSS JOIN (SELECT key FROM keys WHERE i < 300) k LEFT JOIN LATERAL topk_list(s) USING (key)'),
          'one sketch after another: ' || sketch)
FROM unnest(ARRAY['s', 'squeezed', 'topk_forget(s, ''none'')']) sketch;

CREATE FUNCTION count_while_adding() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  sketch topk := (SELECT s FROM sketches WHERE id = 9000);
  seen bigint := 0;
BEGIN
  FOR i IN 1..100 LOOP
    seen := seen + topk_count(sketch, 'new');
    IF i % 10 = 0 THEN sketch := topk_add(sketch, 'new'); END IF;
  END LOOP;
  RETURN seen;
END $$;
SELECT is(count_while_adding(), 450::bigint, 'a variable that changes between calls');

SELECT is(sum(topk_count((SELECT topk_agg(key::uuid) FROM keys WHERE i <= 500), upper(key))), 500::numeric,
          'text is still read by the kind')
FROM keys;

CREATE FUNCTION buffers(lookups int) RETURNS int
RETURN substring(plan_of(format('(ANALYZE, BUFFERS) SELECT sum(topk_count((SELECT s FROM sketches WHERE id = 9000), i::text))
                                 FROM generate_series(1, %s) i', lookups)) FROM 'shared hit=(\d+)')::int;
SELECT is(buffers(5000), buffers(50), 'more lookups read no more');

CREATE FUNCTION buffers_in_turn(lookups int) RETURNS int
RETURN substring(plan_of(format('(ANALYZE, BUFFERS) SELECT sum(topk_count(CASE i %% 3 WHEN 0 THEN a.s WHEN 1 THEN b.s ELSE c.s END, i::text))
                                 FROM sketches a, sketches b, sketches c, LATERAL generate_series(a.id + b.id + c.id - 27002, %s) i
                                 WHERE (a.id, b.id, c.id) = (9000, 9001, 9002)', lookups)) FROM 'shared hit=(\d+)')::int;
SELECT is(buffers_in_turn(5000), buffers_in_turn(50), 'nor do lookups in several sketches by turns');

-- These two keys differ by the polynomial of the CRC, so their sketches have one header and one checksum.
CREATE TABLE twins (place, key) AS VALUES (1, bytea '\x0000000000'), (2, '\x410671db01');
CREATE VIEW twin_sketches AS
SELECT key, topk_add(topk_add(topk_empty(100), repeat('x', padding)::bytea, 1000), key, 900) AS s
FROM unnest('{99,5000}'::int[]) padding, twins, generate_series(1, 20) ORDER BY padding, place;
SELECT is(count(DISTINCT substr(s::bytea, length(s::bytea) - 3)), 2::bigint, 'the checksums of twins agree') FROM twin_sketches;
SELECT is(min(topk_count(topk_scale(s, 1), key)), 900::bigint, 'but a lookup tells them apart') FROM twin_sketches;

-- Each computed sketch is a new object, though it may lie where the last one did.
SELECT is(sum(topk_count(s, n)), 8 * 20::numeric, 'lookups tell sketches in memory apart')
FROM generate_series(1, 20) n, LATERAL (SELECT topk_agg(i) AS s FROM generate_series(100 * n, 100 * n + 60) g (j), LATERAL (SELECT j - 99 * n) k (i)) made,
     LATERAL generate_series(1, 8 + 0 * topk_size(s));

\ir end.psql
