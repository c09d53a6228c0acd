-- Stored values with a byte changed, as a disk might leave them.
\ir begin.psql

CREATE TABLE damaged AS
SELECT unchecked(set_byte(frame, floor(length(frame) ^ random())::int, floor(random() * 256)::int)) AS s
FROM unnest('{20,3000}'::int[]) keys, unnest('{1,10000000000}'::bigint[]) weight, LATERAL (
  SELECT unnest(ARRAY[topk_agg(k, 0.001, weight), topk_space_saving_agg(k, 1500, weight)])::bytea
  FROM (SELECT skewed_key(1e6) FROM generate_series(1, keys)) t (k)) f (frame), generate_series(1, 25);
INSERT INTO damaged SELECT unchecked(substr(words('a b')::bytea, 1, n)) FROM unnest('{0,1,47,48,52,60}'::int[]) n;

CREATE TABLE outcomes AS
SELECT call, left(error_of(format('count(f) FROM damaged d, %s f WHERE d.ctid = %L', call, d.ctid)), 5) AS outcome
FROM damaged d, unnest(ARRAY[
  'topk_list_bytes(s)', 'topk_list(s, 10)', 'topk_keys(s, 3)', 'topk_frequent(s, 0.05)', 'topk_epsilon(s)',
  'topk_bounds(s, 1)', 'topk_changes(s, s, 5)', 'topk_add(s, 1)', 'topk_union(s, s)', 'topk_resize(s, 0.1)',
  'topk_forget(s, 1)', 'topk_scale(s, 2)', 'topk_summary(s)', 'topk_to_datasketches(s)', 'topk_to_json(s)',
  'LATERAL (SELECT topk_union_agg(t) FROM unnest(ARRAY[s, s]) t)']) call;

SELECT ok(bool_or(outcome = 'XX001') AND bool_and(outcome ~ '^(no er|XX001|22|0A000|42)'), call || ' answers or refuses')
FROM outcomes GROUP BY call;

-- A bare frame, as 1.1.0 stored it, with a bit flipped in a key.
CREATE TABLE flipped AS SELECT unchecked(set_bit(frame, 8 * 56, 0)) AS s FROM CAST (words('a a') AS bytea) frame;
SELECT refuses(call || ' FROM flipped', 'XX001 .*checksum')
FROM unnest(ARRAY[$$s || words('a')$$, $$words('a') || s$$, 'topk_union_agg(s)', 'topk_add(s, 1)', 'topk_forget(s, 1)',
                  'topk_list(s)', 'topk_count(s, 1)', 'topk_changes(s, s, 1)', 'topk_resize(s, 10)', 'topk_scale(s, 2)', 'topk_to_distillate(s)', 'topk_to_json(s)', 'topk_to_datasketches(s)']) call;

-- In a packed value, all damage shows.
CREATE TABLE packed AS
SELECT unchecked(set_bit(bytes, at, 1 - get_bit(bytes, at))) AS s, at, length(bytes) * 8 - at AS from_end
FROM unnest('{1,20,3000}'::int[]) keys, LATERAL (SELECT stored_bytes(topk_agg(skewed_key(1e6))) FROM generate_series(1, keys)) b (bytes),
     LATERAL (SELECT floor((length(bytes) * 8) ^ (i / 40.0))::int - 1 FROM generate_series(0, 40) i) a (at);
SELECT is(string_agg(DISTINCT left(error_of(format('%s FROM packed WHERE ctid = %L', call, ctid)), 5), ' '), 'XX001', call || ' refuses a packed value')
FROM packed, unnest(ARRAY['topk_list(s)', 'topk_count(s, 1)', 'topk_union_agg(s)', 'topk_out(s)', 's::bytea', 'topk_hash(s)']) call
GROUP BY call;

\ir end.psql
