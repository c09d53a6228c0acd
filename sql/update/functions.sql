
CREATE FUNCTION topk_forget_all(sketch topk, keys anyarray) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_forget_all(topk, anyarray) IS 'sketch with each key of an array erased';

-- At 500, a union of many tiny sketches set off the JIT, which gains it nothing.
ALTER FUNCTION topk_union_agg_step(internal, topk) COST 25;
