-- The two frames, the ways in, and comparisons.
\ir begin.psql

CREATE FUNCTION little_endian(value numeric, bytes int) RETURNS bytea
RETURN (SELECT string_agg(set_byte('\x00', 0, mod(div(value, 256::numeric ^ i), 256)::int), '' ORDER BY i)
        FROM generate_series(0, bytes - 1) i);

CREATE FUNCTION sealed(body bytea) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
  crc bigint := 4294967295;
BEGIN
  body := overlay(body PLACING little_endian(length(body) - 16, 4) FROM 9);
  FOR i IN 0..8 * length(body) - 1 LOOP
    crc := (crc >> 1) # (((crc & 1) # get_bit(body, i)) * 3988292384);
  END LOOP;
  RETURN body || little_endian(crc # 4294967295, 4);
END $$;

CREATE FUNCTION patched(s topk, at int, bytes bytea) RETURNS bytea
RETURN sealed(overlay(substr(s::bytea, 1, length(s::bytea) - 4) PLACING bytes FROM at + 1));

CREATE TABLE frames AS
SELECT words('a a a a b c d e a') AS portable, words_in_slots('a a a b c', 2) AS saving,
       topk_add(topk_empty(0.5), 'a', 4294967296) AS wide, topk_add(topk_empty(0.5), 7) AS typed;

-- Written out from the documented layouts.
SELECT is(portable::bytea, sealed('\x4453544c 05090000 00000000 00000000 04000000 02000000 000000000000f03f
                                     0000000000002240 0000000000000000 04000000 01000000 01000000 01000000 6165'), 'portable'),
       is(saving::bytea, sealed('\x544f504b 01010400 00000000 00000000 02000000 02000000 0100000000000000 0500000000000000
                                   0000000000000000 02000000 03000000 01000000 01000000 01000000 01000000 6163'), 'Space-Saving'),
       is(wide::bytea, sealed('\x544f504b 01000800 00000000 00000000 04000000 01000000 0000000000000000 0000000001000000
                                 0000000000000000 0000000001000000 01000000 61'), 'wide counts'),
       is(typed::bytea, sealed('\x544f504b 02000400 00000000 04000000 04000000 01000000 0000000000000000 0100000000000000
                                  0000000000000000 01000000 01000000 37 696e7438'), 'a kind of key')
FROM frames \g (fieldsep='\n')

SELECT is(encode(substr(s::bytea, 1, 4), 'escape'), magic, description) FROM frames, LATERAL (VALUES
  (topk_add(topk_empty(0.5), 'a', 4294967295), 'DSTL', 'the largest portable count'),
  (topk_add(topk_add(topk_empty(0.5), 'a', 4294967295), 'a'), 'TOPK', 'one more'),
  (topk_forget(wide, 'a'), 'DSTL', 'back again when the count goes'),
  (topk_forget(topk_add(topk_empty(0.5), 'a', 9007199254740991), 'a'), 'DSTL', 'the largest portable total'),
  (topk_forget(topk_add(topk_empty(0.5), 'a', 9007199254740992), 'a'), 'TOPK', 'one more')
) t (s, magic, description);

SELECT refuses(format(way_in, frame), '22P03 invalid topk frame: ' || rule)
FROM frames, unnest(ARRAY['%L::bytea::topk', '%L::text::topk']) way_in, LATERAL (VALUES
  (''::bytea, 'length is below'),
  (portable::bytea || '\x00', 'length differs'),
  (set_byte(portable::bytea, 64, 0), 'checksum'),
  (patched(portable, 0, 'X'), 'magic'),
  (patched(portable, 4, '\x06'), 'portable frame version'),
  (patched(portable, 5, '\x08'), 'portable frame type'),
  (patched(portable, 6, '\x01'), 'flags'),
  (patched(portable, 47, '\x01'), 'reserved'),
  (patched(portable, 16, '\x0c'), 'capacity'),
  (patched(portable, 20, '\xffffffff'), 'entries run past'),
  (patched(portable, 24, '\x0000000000000080'), 'error is not a whole'),
  (patched(portable, 32, '\x000000000000f87f'), 'total is not a whole'),
  (patched(portable, 24, '\x0000000000001440'), 'error is too large'),
  (patched(portable, 48, '\x07'), 'counts and error exceed'),
  (patched(portable, 52, '\x00'), 'a key has a count of zero'),
  (patched(portable, 48, '\x0100000002'), 'entries are out of order'),
  (patched(portable, 56, '\xffffffff'), 'keys run past'),
  (patched(portable, 66, 'x'), 'bytes follow'),
  (patched(portable, 65, 'a'), 'a key stands twice'),
  (patched(words('a b c d', 0.25), 16, '\x04'), 'more entries than'),
  (patched(saving, 4, '\x03'), 'extended frame version'),
  (patched(saving, 4, '\x02'), 'frame of version 2 has no kind'),
  (patched(typed, 4, '\x01'), 'reserved'),
  (patched(typed, 12, '\x06'), 'entries run past'),
  (patched(typed, 12, '\x03'), 'bytes follow'),
  (patched(typed, 57, '\x00'), 'kind of key is not printable'),
  (patched(saving, 5, '\x02'), 'algorithm'),
  (patched(saving, 6, '\x02'), 'counts are not 4 or 8'),
  (patched(saving, 39, '\x80'), 'total is not a whole'),
  (patched(saving, 52, '\x01'), 'a lower bound is outside'),
  (patched(saving, 52, '\x04'), 'a lower bound is outside'),
  (patched(wide, 48, '\x0100000000'), 'extended frame holds what a portable'),
  (patched(topk_space_saving_empty(1), 6, '\x08'), 'counts are wider')
) t (frame, rule);

SELECT refuses(format($$topk_count(%L::bytea::topk, 'x')$$, patched(typed, 57, kind)), state) FROM frames, (VALUES
  ('(((('::bytea, '22P03'), ('[][]', '22P03'), ('(),)', '22P03'), ('none', '42704'), ('void', '42704')) t (kind, state);

SELECT refuses(format('%L::text::topk', input), '22') FROM unnest(ARRAY['', 'DSTL', '\x4', '\xzz']) input;
SELECT is(portable::text, '\x' || encode(portable::bytea, 'hex'), 'text form') FROM frames;
SELECT is(md5(overlay(s::text PLACING gap FROM 5 FOR 0)::topk::bytea), md5(s::bytea), 'long text, with a gap')
FROM topk_add(topk_empty(0.5), repeat('long key ', 600000)) s, unnest(ARRAY['', ' ', E'\r\n']) gap;
SET bytea_output = escape;
SELECT is(portable::text::topk, portable, 'whatever bytea_output says') FROM frames;
RESET bytea_output;

SELECT current_setting('server_version_num')::int >= 160000 AS has_soft_errors \gset
\if :has_soft_errors
  SELECT is(pg_input_is_valid(input, 'topk'), valid, 'soft errors')
  FROM (VALUES ('x', false), ('\xzz', false), ('\x00', false), (words('a')::text, true)) t (input, valid);
\else
  SELECT skip('soft errors came with version 16', 4);
\endif

CREATE TABLE many AS SELECT words(k) AS s FROM unnest('{a,b,a,a b,b a,c c}'::text[]) k;
SELECT ok(bool_and((a.s = b.s, a.s <> b.s, a.s < b.s, a.s <= b.s, a.s > b.s, a.s >= b.s) =
                   (x = y, x <> y, x < y, x <= y, x > y, x >= y)), 'comparisons are those of the bytes')
FROM many a, many b, CAST (a.s AS bytea) x, CAST (b.s AS bytea) y;
SELECT is(count(DISTINCT s), 4::bigint, 'sorting') FROM many;
CREATE INDEX ON many USING hash (s);
SET enable_seqscan = off;
SELECT is(count(*), 2::bigint, 'hashing') FROM many WHERE s = words('a');

\ir end.psql
