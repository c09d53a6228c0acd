
-- The transition functions, which all key types share. The planner asks their support
-- function for a cost, and so loads the library in time for its hook to run.

CREATE FUNCTION topk_step(internal, "any") RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2 SUPPORT topk_planner_support;
COMMENT ON FUNCTION topk_step(internal, "any") IS 'aggregate transition function';

CREATE FUNCTION topk_step(internal, "any", float8) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2 SUPPORT topk_planner_support;
COMMENT ON FUNCTION topk_step(internal, "any", float8) IS 'aggregate transition function';

CREATE FUNCTION topk_step(internal, "any", float8, bigint) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2 SUPPORT topk_planner_support;
COMMENT ON FUNCTION topk_step(internal, "any", float8, bigint) IS 'aggregate transition function';

CREATE FUNCTION topk_space_saving_step(internal, "any", integer) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2 SUPPORT topk_planner_support;
COMMENT ON FUNCTION topk_space_saving_step(internal, "any", integer)
  IS 'aggregate transition function';

CREATE FUNCTION topk_space_saving_step(internal, "any", integer, bigint) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2 SUPPORT topk_planner_support;
COMMENT ON FUNCTION topk_space_saving_step(internal, "any", integer, bigint)
  IS 'aggregate transition function';

ALTER FUNCTION topk_union_agg_step(internal, topk) SUPPORT topk_planner_support;
CREATE OR REPLACE AGGREGATE topk_union_agg(sketch topk) (SFUNC = topk_union_agg_step, @state@);
