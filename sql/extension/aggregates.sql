-- What all aggregates share, and the aggregate over sketches.

CREATE FUNCTION topk_state_final(internal) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_state_final(internal) IS 'aggregate final function';

CREATE FUNCTION topk_state_combine(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_state_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION topk_state_serialize(internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_state_serialize(internal) IS 'aggregate serialization function';

CREATE FUNCTION topk_state_deserialize(bytea, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION topk_state_deserialize(bytea, internal)
  IS 'aggregate deserialization function';

CREATE FUNCTION topk_union_agg_step(internal, topk) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_union_agg_step(internal, topk) IS 'aggregate transition function';

CREATE AGGREGATE topk_union_agg(sketch topk) (
  SFUNC = topk_union_agg_step, STYPE = internal, SSPACE = 262144, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_union_agg(topk)
  IS 'union of many sketches';
