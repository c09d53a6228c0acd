\echo Use "ALTER EXTENSION topk UPDATE" to load this file. \quit

-- CREATE EXTENSION runs this script too, after those of the earlier versions.
--
-- It runs as a superuser in a schema that others may have written to. So it says
-- OR REPLACE only of the extension's own objects.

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
CREATE OR REPLACE AGGREGATE topk_union_agg(sketch topk) (SFUNC = topk_union_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);

CREATE OR REPLACE AGGREGATE topk_agg(key text, epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(text, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_agg(key text, epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(text, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key text, slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(text, integer) IS 'Space-Saving sketch of the keys';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key text, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(text, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE OR REPLACE AGGREGATE topk_agg(key bytea, epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bytea, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_agg(key bytea, epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bytea, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key bytea, slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(bytea, integer) IS 'Space-Saving sketch of the keys';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key bytea, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(bytea, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE OR REPLACE AGGREGATE topk_agg(key bigint, epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bigint, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_agg(key bigint, epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bigint, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key bigint, slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(bigint, integer) IS 'Space-Saving sketch of the keys';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key bigint, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(bigint, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE OR REPLACE AGGREGATE topk_agg(key uuid, epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(uuid, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_agg(key uuid, epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(uuid, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key uuid, slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(uuid, integer) IS 'Space-Saving sketch of the keys';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key uuid, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(uuid, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE OR REPLACE AGGREGATE topk_agg(key inet, epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(inet, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_agg(key inet, epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(inet, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key inet, slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(inet, integer) IS 'Space-Saving sketch of the keys';

CREATE OR REPLACE AGGREGATE topk_space_saving_agg(key inet, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(inet, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE AGGREGATE topk_agg(key integer, epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(integer, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE AGGREGATE topk_agg(key integer, epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(integer, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE AGGREGATE topk_space_saving_agg(key integer, slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(integer, integer) IS 'Space-Saving sketch of the keys';

CREATE AGGREGATE topk_space_saving_agg(key integer, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(integer, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE AGGREGATE topk_agg(key smallint, epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(smallint, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE AGGREGATE topk_agg(key smallint, epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(smallint, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE AGGREGATE topk_space_saving_agg(key smallint, slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(smallint, integer) IS 'Space-Saving sketch of the keys';

CREATE AGGREGATE topk_space_saving_agg(key smallint, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(smallint, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE AGGREGATE topk_agg(key "char", epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg("char", float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE AGGREGATE topk_agg(key "char", epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg("char", float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE AGGREGATE topk_space_saving_agg(key "char", slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg("char", integer) IS 'Space-Saving sketch of the keys';

CREATE AGGREGATE topk_space_saving_agg(key "char", slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg("char", integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE AGGREGATE topk_agg(key anyelement, epsilon float8) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(anyelement, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE AGGREGATE topk_agg(key anyelement, epsilon float8, weight bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(anyelement, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE AGGREGATE topk_space_saving_agg(key anyelement, slots integer) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(anyelement, integer) IS 'Space-Saving sketch of the keys';

CREATE AGGREGATE topk_space_saving_agg(key anyelement, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(anyelement, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE AGGREGATE topk_agg(key text) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(text) IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key bytea) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bytea) IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key bigint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bigint) IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key uuid) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(uuid) IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key inet) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(inet) IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key integer) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(integer) IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key smallint) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(smallint) IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key "char") (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg("char") IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key anyelement) (SFUNC = topk_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(anyelement) IS 'sketch of the keys, for lists of up to 100';

CREATE FUNCTION topk_add(sketch topk, key integer, weight bigint DEFAULT 1) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, integer, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key integer) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, integer) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key integer) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, integer) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key integer, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, integer) IS 'bounds on the true count of any key';

CREATE FUNCTION topk_add(sketch topk, key smallint, weight bigint DEFAULT 1) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, smallint, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key smallint) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, smallint) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key smallint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, smallint) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key smallint, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, smallint) IS 'bounds on the true count of any key';

CREATE FUNCTION topk_add(sketch topk, key "char", weight bigint DEFAULT 1) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, "char", bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key "char") RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, "char") IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key "char") RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, "char") IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key "char", OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, "char") IS 'bounds on the true count of any key';

CREATE FUNCTION topk_add(sketch topk, key anyelement, weight bigint DEFAULT 1) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, anyelement, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key anyelement) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, anyelement) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key anyelement) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, anyelement) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key anyelement, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, anyelement) IS 'bounds on the true count of any key';

DROP FUNCTION topk_agg_step(internal, text, float8), topk_agg_step(internal, text, float8, bigint),
  topk_space_saving_agg_step(internal, text, integer),
  topk_space_saving_agg_step(internal, text, integer, bigint);

DROP FUNCTION topk_agg_step(internal, bytea, float8), topk_agg_step(internal, bytea, float8, bigint),
  topk_space_saving_agg_step(internal, bytea, integer),
  topk_space_saving_agg_step(internal, bytea, integer, bigint);

DROP FUNCTION topk_agg_step(internal, bigint, float8), topk_agg_step(internal, bigint, float8, bigint),
  topk_space_saving_agg_step(internal, bigint, integer),
  topk_space_saving_agg_step(internal, bigint, integer, bigint);

DROP FUNCTION topk_agg_step(internal, uuid, float8), topk_agg_step(internal, uuid, float8, bigint),
  topk_space_saving_agg_step(internal, uuid, integer),
  topk_space_saving_agg_step(internal, uuid, integer, bigint);

DROP FUNCTION topk_agg_step(internal, inet, float8), topk_agg_step(internal, inet, float8, bigint),
  topk_space_saving_agg_step(internal, inet, integer),
  topk_space_saving_agg_step(internal, inet, integer, bigint);
