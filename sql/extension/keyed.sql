-- Functions of a @key@ key. The Makefile repeats this file for each key type.
--
-- SSPACE cannot depend on epsilon. It is that of a full sketch at 0.01: less lets
-- a hashed grouping overrun work_mem further, and more makes it spill small groups.

CREATE FUNCTION topk_agg_step(internal, @key@, float8) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_@key@' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, @key@, float8) IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key @key@, epsilon float8) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(@key@, float8)
  IS 'frequent-items sketch of the keys';

CREATE FUNCTION topk_agg_step(internal, @key@, float8, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_@key@' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, @key@, float8, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key @key@, epsilon float8, weight bigint) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(@key@, float8, bigint)
  IS 'frequent-items sketch of the weighted keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, @key@, integer) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_@key@'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, @key@, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key @key@, slots integer) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(@key@, integer)
  IS 'Space-Saving sketch of the keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, @key@, integer, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_@key@'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, @key@, integer, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key @key@, slots integer, weight bigint) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(@key@, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE FUNCTION topk_add(sketch topk, key @key@) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_@key@' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, @key@) IS 'sketch with one more occurrence of a key';

CREATE FUNCTION topk_add(sketch topk, key @key@, weight bigint) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_@key@' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, @key@, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key @key@) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_forget_@key@' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, @key@) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key @key@) RETURNS bigint
  AS 'MODULE_PATHNAME', 'topk_count_@key@' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, @key@) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key @key@, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record
  AS 'MODULE_PATHNAME', 'topk_bounds_@key@'
  LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, @key@) IS 'bounds on the true count of any key';
