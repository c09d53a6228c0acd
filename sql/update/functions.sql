
CREATE FUNCTION topk_forget_all(sketch topk, keys anyarray) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_forget_all(topk, anyarray) IS 'sketch with each key of an array erased';
