CREATE TABLE events AS SELECT 'clé ' || 50000 / i || '/' || i % 7 AS key FROM generate_series(1, 50000) i;
CREATE TABLE samples (name text, s topk);

INSERT INTO samples
SELECT format('%s, %s slots, weight %s', topk_algorithm(s), slots, weight), s
FROM unnest('{10,2000}'::int[]) slots, unnest('{1,5000000000}'::bigint[]) weight, LATERAL (
  SELECT unnest(ARRAY[topk_agg(key, 1.0 / slots, weight), topk_space_saving_agg(key, slots, weight)]) FROM events
) t (s);
INSERT INTO samples SELECT 'rows', topk_agg((length(key), key), 300) FROM events;
INSERT INTO samples VALUES ('unused', topk_empty(0.01)), ('null', NULL);

CREATE MATERIALIZED VIEW heaviest AS SELECT topk_agg(key, 0.01) AS s FROM events;
CREATE INDEX ON heaviest USING hash (s);
