-- Functions that take no key. Costs are for a sketch of a few hundred keys.

CREATE FUNCTION topk_empty(epsilon float8) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION topk_empty(float8) IS 'unused frequent-items sketch';

CREATE FUNCTION topk_with_capacity(capacity integer) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION topk_with_capacity(integer)
  IS 'unused frequent-items sketch of a given capacity';

CREATE FUNCTION topk_space_saving_empty(slots integer) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION topk_space_saving_empty(integer) IS 'unused Space-Saving sketch';

CREATE FUNCTION topk_sizing(epsilon float8) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION topk_sizing(float8) IS 'capacity that an epsilon gets';

CREATE FUNCTION topk_resize(sketch topk, epsilon float8) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_resize(topk, float8) IS 'sketch at another accuracy';

CREATE FUNCTION topk_union(a topk, b topk) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_union(topk, topk) IS 'union of two sketches; a null side is ignored';

CREATE OPERATOR || (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_union, COMMUTATOR = ||);
COMMENT ON OPERATOR || (topk, topk) IS 'union';

CREATE FUNCTION topk_total(sketch topk) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION topk_total(topk) IS 'exact sum of the weights counted';

CREATE FUNCTION topk_error(sketch topk) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION topk_error(topk) IS 'most that any count can be off by';

CREATE FUNCTION topk_epsilon(sketch topk) RETURNS float8
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION topk_epsilon(topk)
  IS 'most that the error can be, as a share of the total';

CREATE FUNCTION topk_capacity(sketch topk) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION topk_capacity(topk) IS 'capacity, or slots for Space-Saving';

CREATE FUNCTION topk_size(sketch topk) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION topk_size(topk) IS 'number of keys held';

CREATE FUNCTION topk_algorithm(sketch topk) RETURNS text
  AS 'MODULE_PATHNAME', 'topk_algorithm_of' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION topk_algorithm(topk) IS 'frequent_items or space_saving';

CREATE FUNCTION topk_estimate_rows(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION topk_estimate_rows(internal)
  IS 'planner support for the set-returning functions';

CREATE FUNCTION topk_list(sketch topk)
  RETURNS TABLE (key text, count bigint, lower_bound bigint, guaranteed boolean)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000
  ROWS 1000 SUPPORT topk_estimate_rows;
COMMENT ON FUNCTION topk_list(topk) IS 'all held keys, heaviest first';

CREATE FUNCTION topk_list(sketch topk, n integer)
  RETURNS TABLE (key text, count bigint, lower_bound bigint, guaranteed boolean)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100
  ROWS 10 SUPPORT topk_estimate_rows;
COMMENT ON FUNCTION topk_list(topk, integer) IS 'the n heaviest keys';

CREATE FUNCTION topk_list_bytes(sketch topk)
  RETURNS TABLE (key bytea, count bigint, lower_bound bigint, guaranteed boolean)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000
  ROWS 1000 SUPPORT topk_estimate_rows;
COMMENT ON FUNCTION topk_list_bytes(topk) IS 'all held keys as bytes, heaviest first';

CREATE FUNCTION topk_list_bytes(sketch topk, n integer)
  RETURNS TABLE (key bytea, count bigint, lower_bound bigint, guaranteed boolean)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100
  ROWS 10 SUPPORT topk_estimate_rows;
COMMENT ON FUNCTION topk_list_bytes(topk, integer) IS 'the n heaviest keys, as bytes';

CREATE FUNCTION topk_keys(sketch topk, n integer) RETURNS text[]
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION topk_keys(topk, integer) IS 'the n heaviest keys, as an array';

CREATE FUNCTION topk_frequent(sketch topk, share float8)
  RETURNS TABLE (key text, count bigint, lower_bound bigint, guaranteed boolean)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200
  ROWS 10 SUPPORT topk_estimate_rows;
COMMENT ON FUNCTION topk_frequent(topk, float8)
  IS 'every key that may be above a share of the total';

CREATE FUNCTION topk_changes(before topk, after topk, n integer)
  RETURNS TABLE (key text, min_change bigint, max_change bigint)
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000
  ROWS 10 SUPPORT topk_estimate_rows;
COMMENT ON FUNCTION topk_changes(topk, topk, integer)
  IS 'the n keys certain to have moved furthest';

CREATE FUNCTION topk_to_distillate(sketch topk) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION topk_to_distillate(topk) IS 'the portable frame';

CREATE FUNCTION topk_to_json(sketch topk) RETURNS jsonb
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_to_json(topk) IS 'the portable frame in a JSON envelope';

CREATE FUNCTION topk_from_json(envelope jsonb) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_from_json(jsonb) IS 'sketch from a JSON envelope';

CREATE FUNCTION topk_to_datasketches(sketch topk) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_to_datasketches(topk)
  IS 'Apache DataSketches frequent-strings image';

CREATE FUNCTION topk_from_datasketches(image bytea) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION topk_from_datasketches(bytea)
  IS 'sketch from an Apache DataSketches frequent-strings image';
