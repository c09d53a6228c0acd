
ALTER FUNCTION topk_estimate_rows(internal) RENAME TO topk_planner_support;
COMMENT ON FUNCTION topk_planner_support(internal) IS 'planner support';

CREATE FUNCTION topk_empty(n integer) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION topk_empty(integer) IS 'unused sketch for lists of up to n keys';

CREATE FUNCTION topk_resize(sketch topk, n integer) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_resize(topk, integer) IS 'sketch for lists of up to n keys';

CREATE FUNCTION topk_scale(sketch topk, factor bigint) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_scale(topk, bigint) IS 'sketch with every weight multiplied';

CREATE FUNCTION topk_summary(sketch topk, n integer DEFAULT 10) RETURNS jsonb
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_summary(topk, integer) IS 'the facts and the n heaviest keys, as JSON';

-- The typed lists. Their last argument only names a type, so they are not strict.

CREATE FUNCTION topk_list(sketch topk, n integer, key_type anyelement)
  RETURNS TABLE (key anyelement, count bigint, lower_bound bigint, guaranteed boolean)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100
  ROWS 1000 SUPPORT topk_planner_support;
COMMENT ON FUNCTION topk_list(topk, integer, anyelement) IS 'the n heaviest keys, in a given type';

CREATE FUNCTION topk_keys(sketch topk, n integer, key_type anyelement) RETURNS anyarray
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_keys(topk, integer, anyelement)
  IS 'the n heaviest keys, as an array of a given type';

CREATE FUNCTION topk_frequent(sketch topk, share float8, key_type anyelement)
  RETURNS TABLE (key anyelement, count bigint, lower_bound bigint, guaranteed boolean)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 200
  ROWS 10 SUPPORT topk_planner_support;
COMMENT ON FUNCTION topk_frequent(topk, float8, anyelement)
  IS 'every key that may be above a share of the total, in a given type';

CREATE FUNCTION topk_changes(before topk, after topk, n integer, key_type anyelement)
  RETURNS TABLE (key anyelement, min_change bigint, max_change bigint)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2000
  ROWS 10 SUPPORT topk_planner_support;
COMMENT ON FUNCTION topk_changes(topk, topk, integer, anyelement)
  IS 'the n keys certain to have moved furthest, in a given type';

CREATE FUNCTION topk_to_datasketches(sketch topk, encoding name) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_to_datasketches(topk, name)
  IS 'Apache DataSketches frequent-strings image, with keys in an encoding';

CREATE FUNCTION topk_from_datasketches(image bytea, encoding name) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_from_datasketches(bytea, name)
  IS 'sketch from an Apache DataSketches frequent-strings image, with keys in an encoding';
