-- distillate's envelope and DataSketches' image.
\ir begin.psql

CREATE TABLE sample AS SELECT topk_agg(skewed_key(1000), 0.02) AS s FROM generate_series(1, 2000);

SELECT is(topk_to_distillate(s), s::bytea, 'the portable frame'),
       is(topk_to_json(s), jsonb_build_object('$', 'distillate', 'v', 5, 'data', translate(encode(s::bytea, 'base64'), E'\n', '')),
          'its envelope'),
       is(topk_from_json(topk_to_json(s) || '{"v": 5.0, "note": []}'), s, 'other fields are ignored'),
       is(topk_from_datasketches(topk_to_datasketches(s)), s, 'through DataSketches')
FROM sample \g (fieldsep='\n')

SELECT refuses(format('topk_from_json(%L)', envelope), '22P03 invalid ' || rule)
FROM sample, topk_to_json(s) good, LATERAL (VALUES
  ('[]', 'distillate envelope: it is not a JSON object'),
  ('"distillate"', 'distillate envelope: it is not a JSON object'),
  (good - '$', '.*"\$"'),
  (good || '{"$": "distillat"}', '.*"\$"'),
  (good || '{"v": 4}', '.*"v"'),
  (good || '{"v": "5"}', '.*"v"'),
  (good || '{"data": null}', '.*not a string'),
  (good || jsonb_build_object('data', encode(s::bytea, 'base64')), '.*line breaks'),
  (good || '{"data": "QUJ"}', '.*base64'),
  (good || '{"data": "QUJD"}', 'topk frame: length'),
  (good || jsonb_build_object('data', encode(topk_space_saving_empty(1)::bytea, 'base64')), '.*portable frame')
) t (envelope, rule);

SELECT is(topk_to_datasketches(s), image, description) FROM (VALUES
  (topk_empty(0.01), '\x01010a0903050000'::bytea, 'the empty image'),
  (words('p q r s'), '\x04010a0303000000 0100000000000000 0400000000000000 0100000000000000 0000000000000000 00000000',
   'no keys, yet a total'),
  (topk_add(topk_empty(0.2), 'ab', 4294967296),
   '\x04010a0403000000 0100000000000000 0000000001000000 0000000000000000 0000000001000000 020000006162', 'a 64-bit count')
) t (s, image, description);

SELECT is((topk_capacity(s), topk_total(s), topk_error(s), listed(s))::text, expected, description) FROM (VALUES
  ('\x01010a1e03010000'::bytea, '(16777216,0,0,"")', 'a capacity past ours'),
  ('\x04010a0303000000 0000000000000000 0400000000000000 0100000000000000', '(8,4,1,"")', 'no items'),
  (topk_to_datasketches(words('p q r s')), '(8,4,1,"")', 'an item of count 0'),
  ('\x04010a0303000000 0200000000000000 0300000000000000 0000000000000000 0100000000000000 0200000000000000
      0100000061 0100000061', '(8,3,0,"a 3/3")', 'a key twice'),
  ('\x04010a0803000000 0100000000000000 6400000000000000 0a00000000000000 0500000000000000 0100000061',
   '(16,100,10,"a 15/5")', 'an error too large for its capacity')
) t (image, expected, description), topk_from_datasketches(image) s;

SELECT refuses(format('topk_from_datasketches(%L)', image), rule)
FROM topk_to_datasketches(words('a a b', 0.25)) good, LATERAL (VALUES
  (''::bytea, '22P03 invalid DataSketches image: length is below'),
  (set_byte(good, 0, 1), '22P03 .*preamble length'),
  (set_byte(good, 1, 2), '22P03 .*serial version'),
  (set_byte(good, 2, 7), '22P03 .*family'),
  (set_byte(good, 4, 4), '22P03 .*map size is not'),
  (set_byte(good, 5, 2), '22P03 .*flags'),
  (substr(good, 1, 31), '22P03 .*length disagrees'),
  (set_byte(good, 11, 255), '22P03 .*more items'),
  (set_byte(good, 8, 3), '22P03 .*items run past'),
  (set_byte(good, 23, 128), '22003'),
  (set_byte(good, 24, 4), '22P03 .*error exceeds'),
  (set_byte(good, 32, 3), '22P03 .*exceed the total'),
  (set_byte(good, 51, 255), '22P03 .*keys run past'),
  (good || '\x00', '22P03 .*bytes follow'),
  (set_byte(set_byte(good, 16, 9), 24, 6), '22P03 .*any capacity')
) t (image, rule);

\ir end.psql
