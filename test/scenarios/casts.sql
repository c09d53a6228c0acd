-- Every kind of object that can hold a cast from topk to bytea, as 1.0.0 and 1.1.0 stored it.
CREATE DOMAIN frame AS bytea;
CREATE DOMAIN sketch AS topk CHECK (length(VALUE::bytea) >= 52);
CREATE TABLE framed (s topk CHECK (get_byte(s::bytea, 0) = 68), d sketch, copy bytea GENERATED ALWAYS AS (s) STORED,
                     unused bytea DEFAULT topk_empty(0.5)) PARTITION BY LIST (get_byte(s::bytea, 1));
CREATE TABLE framed_all PARTITION OF framed FOR VALUES IN (83);
CREATE INDEX ON framed (md5(s::bytea)) WHERE length(s::bytea) > 52;
CREATE INDEX ON framed (s);
CREATE INDEX ON framed USING hash (s);
CREATE FUNCTION frame_of(s topk) RETURNS bytea RETURN s;
CREATE VIEW frames AS
SELECT s, ARRAY[s::bytea, d::bytea, s::frame::bytea, (ARRAY[s]::bytea[])[1], (SELECT s::bytea), frame_of(s), copy] AS ways, unused FROM framed;
CREATE MATERIALIZED VIEW kept_frames AS TABLE frames;

CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE division_by_zero; END';
CREATE TRIGGER guard AFTER INSERT ON framed FOR EACH ROW WHEN (get_byte(NEW.s::bytea, 0) <> 68) EXECUTE FUNCTION refuse();
ALTER TABLE framed ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY portable ON framed USING (get_byte(s::bytea, 0) = 68);

-- Adds a row, and counts those that are right in every way.
CREATE FUNCTION right_frames() RETURNS bigint SET enable_seqscan = off LANGUAGE plpgsql AS $$
DECLARE
  made topk := (SELECT topk_agg(i::text, 0.01) FROM generate_series(1, 50) i);
  frame bytea := made::text::bytea;
BEGIN
  INSERT INTO framed VALUES (made, made);
  REFRESH MATERIALIZED VIEW kept_frames;
  RETURN least((SELECT count(*) FROM kept_frames WHERE frame = ALL (ways) AND length(unused) = 52),
               (SELECT count(*) FROM framed WHERE md5(s::bytea) = md5(frame) AND length(s::bytea) > 52),
               (SELECT count(*) FROM framed WHERE s = made), (SELECT count(*) FROM framed WHERE s BETWEEN made AND made));
END $$;
