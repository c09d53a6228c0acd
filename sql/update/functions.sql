
-- Functions that take no key.

CREATE FUNCTION topk_empty(n integer) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION topk_empty(integer) IS 'unused sketch for lists of up to n keys';

CREATE FUNCTION topk_resize(sketch topk, n integer) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_resize(topk, integer) IS 'sketch for lists of up to n keys';
