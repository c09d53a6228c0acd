-- Stored values are packed, and nothing shows it.
\ir begin.psql

CREATE TABLE made AS
SELECT row_number() OVER () AS id, s
FROM unnest('{1,30,300,30000}'::int[]) rows, unnest('{1,5000000000}'::bigint[]) weight, LATERAL (
  SELECT unnest(ARRAY[topk_agg(k, 100, weight), topk_agg(k, 0.001, weight), topk_agg(length(k), 3, weight)])
  FROM (SELECT skewed_key(1e9) FROM generate_series(1, rows)) t (k)) a (s);

-- These two differ only past the header.
INSERT INTO made VALUES (100, words('a b')), (101, words('a c')), (102, topk_empty(5));

-- Each sketch packed, and as the bare frame that 1.1.0 stored.
CREATE TABLE mixed AS SELECT id, s, s::bytea AS frame FROM made UNION ALL SELECT id, unchecked(s::bytea), s::bytea FROM made;

SELECT ok(bool_and(pg_column_size(s) < length(s::bytea)), 'a stored value is smaller than its frame') FROM made;
SELECT cmp_ok(pg_column_size(s) * 4, '<', length(s::bytea), 'by far') FROM made WHERE topk_size(s) = 1000;
SELECT cmp_ok(pg_column_size(topk_agg('/index.html'::text)), '<=', 32, 'one short key');
SELECT ok(bool_and(s::bytea = frame AND topk_send(s) = frame AND s::text = '\x' || encode(frame, 'hex') AND (ARRAY[s]::bytea[])[1] = frame),
          'every way out gives the frame') FROM mixed;
CREATE FUNCTION hashvarlena_of(bytea) RETURNS int AS 'hashvarlena' LANGUAGE internal STRICT;
CREATE FUNCTION seeded_hash_of(bytea, bigint) RETURNS bigint AS 'hashvarlenaextended' LANGUAGE internal STRICT;
SELECT ok(bool_and(topk_hash(s) = hashvarlena_of(frame) AND topk_hash_extended(s, 7) = seeded_hash_of(frame, 7)), 'the hashes are those of the frame') FROM mixed;
SELECT ok(bool_and((sign(topk_cmp(a.s, b.s)), a.s = b.s, a.s <> b.s, a.s < b.s, a.s <= b.s, a.s > b.s, a.s >= b.s)
                   = (sign(byteacmp(a.frame, b.frame)), a.frame = b.frame, a.frame <> b.frame, a.frame < b.frame, a.frame <= b.frame,
                      a.frame > b.frame, a.frame >= b.frame)), 'and so is the order')
FROM mixed a, mixed b;
SELECT is(count(DISTINCT (id, listed(s), topk_summary(s, 30), topk_keys(s, 3), (s || s)::text)), count(DISTINCT id), 'old and new values read alike') FROM mixed;

SELECT is(stored_bytes(value), stored_bytes(s), 'a value is packed as it comes in from ' || way)
FROM made, LATERAL (VALUES ('text', s::text::topk), ('bytea', s::bytea::topk), ('JSON', topk_from_json(topk_to_json(s)))) t (way, value) WHERE topk_size(s) > 1000 AND topk_total(s) = 30000;
SELECT refuses(format(call, stored_bytes(words('a b'))), '22P03') FROM unnest(ARRAY['%L::topk', '%L::bytea::topk']) call;

UPDATE mixed SET s = s::bytea::topk;
SELECT is(count(DISTINCT stored_bytes(s)), count(DISTINCT frame), 'the changelog''s statement packs an old table') FROM mixed;

-- Damage at the end of a value shows which reads get that far.
CREATE TABLE torn AS
SELECT unchecked(overlay(stored_bytes(s) PLACING 'torn' FROM pg_column_size(s) - 20)) AS s, s AS whole FROM made WHERE topk_size(s) = 1000 AND topk_total(s) = 30000;
SELECT is((topk_total(s), topk_keys(s, 10))::text, (topk_total(whole), topk_keys(whole, 10))::text, 'a top 10 reads only the start') FROM torn;
SELECT refuses('topk_keys(s, 1000) FROM torn', 'XX001');

-- This sends the pointer that it is given, whose tag tells an expanded object from all else.
CREATE FUNCTION first_bytes(topk) RETURNS bytea AS 'uuid_send' LANGUAGE internal STRICT;
CREATE FUNCTION is_expanded(pointer bytea) RETURNS boolean RETURN substr(pointer, 1, 2) IN ('\x0102', '\x0103', '\x8002', '\x8003');
SELECT ok(is_expanded(first_bytes(s || s || s)) AND NOT is_expanded(first_bytes(s)), 'a union is not packed until it is stored') FROM made WHERE topk_size(s) = 1000 AND topk_total(s) = 30000;
SELECT ok(is_expanded(first_bytes(topk_union_agg(s))), 'nor is an aggregate') FROM made WHERE topk_size(s) = 1000 AND topk_total(s) = 30000;
SELECT ok(is_expanded(first_bytes(topk_agg(frame))), 'nor what the page scan gives') FROM mixed;

CREATE TABLE fixtures (name text, packed text, frame text);
\copy fixtures FROM PROGRAM 'tail -q -n +2 test/fixtures/packed/*.tsv'
SELECT cmp_ok(count(*), '>=', 8::bigint, 'packed fixtures are found') FROM fixtures;
SELECT is(md5(unchecked(decode(packed, 'hex'))::bytea), frame, name || ' opens whole') FROM fixtures;

\ir end.psql
