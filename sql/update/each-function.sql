
CREATE FUNCTION topk_add(sketch topk, key @key@, weight bigint DEFAULT 1) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, @key@, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key @key@) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, @key@) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key @key@) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, @key@) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key @key@, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, @key@) IS 'bounds on the true count of any key';
