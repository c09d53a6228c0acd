\echo Use "CREATE EXTENSION topk" to load this file. \quit

-- The type, its casts and its comparisons.
--
-- This script runs as a superuser in a schema that others may have written to.
-- So it never says OR REPLACE, and it binds each function by its exact types.

CREATE TYPE topk;

CREATE FUNCTION topk_in(cstring) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_in(cstring) IS 'text input';

CREATE FUNCTION topk_out(topk) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_out(topk) IS 'text output';

CREATE FUNCTION topk_recv(internal) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_recv(internal) IS 'binary input';

CREATE FUNCTION topk_send(topk) RETURNS bytea
  AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION topk_send(topk) IS 'binary output';

-- Uncompressed, so that facts and short lists can read slices.
CREATE TYPE topk (
  INPUT = topk_in, OUTPUT = topk_out, RECEIVE = topk_recv, SEND = topk_send,
  INTERNALLENGTH = variable, STORAGE = external);
COMMENT ON TYPE topk IS 'sketch of the heaviest keys, with error bounds';
COMMENT ON TYPE topk[] IS 'array of sketches';

CREATE FUNCTION topk_from_bytea(bytea) RETURNS topk
  AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_from_bytea(bytea) IS 'implementation of the cast from bytea';

CREATE CAST (bytea AS topk) WITH FUNCTION topk_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS topk) IS 'validate a frame';

CREATE CAST (topk AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (topk AS bytea) IS 'the frame of a sketch';

-- A sketch has one encoding, so bytea's comparisons are the right ones.

CREATE FUNCTION topk_eq(topk, topk) RETURNS boolean
  AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION topk_eq(topk, topk) IS 'implementation of = operator';
CREATE OPERATOR = (
  LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_eq, COMMUTATOR = =, NEGATOR = <>,
  RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (topk, topk) IS 'equal, as bytes';

CREATE FUNCTION topk_ne(topk, topk) RETURNS boolean
  AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION topk_ne(topk, topk) IS 'implementation of <> operator';
CREATE OPERATOR <> (
  LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_ne, COMMUTATOR = <>, NEGATOR = =,
  RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (topk, topk) IS 'not equal, as bytes';

CREATE FUNCTION topk_lt(topk, topk) RETURNS boolean
  AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION topk_lt(topk, topk) IS 'implementation of < operator';
CREATE OPERATOR < (
  LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_lt, COMMUTATOR = >, NEGATOR = >=,
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
COMMENT ON OPERATOR < (topk, topk) IS 'less than, as bytes';

CREATE FUNCTION topk_le(topk, topk) RETURNS boolean
  AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION topk_le(topk, topk) IS 'implementation of <= operator';
CREATE OPERATOR <= (
  LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_le, COMMUTATOR = >=, NEGATOR = >,
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
COMMENT ON OPERATOR <= (topk, topk) IS 'less than or equal, as bytes';

CREATE FUNCTION topk_gt(topk, topk) RETURNS boolean
  AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION topk_gt(topk, topk) IS 'implementation of > operator';
CREATE OPERATOR > (
  LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_gt, COMMUTATOR = <, NEGATOR = <=,
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
COMMENT ON OPERATOR > (topk, topk) IS 'greater than, as bytes';

CREATE FUNCTION topk_ge(topk, topk) RETURNS boolean
  AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION topk_ge(topk, topk) IS 'implementation of >= operator';
CREATE OPERATOR >= (
  LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_ge, COMMUTATOR = <=, NEGATOR = <,
  RESTRICT = scalargesel, JOIN = scalargejoinsel);
COMMENT ON OPERATOR >= (topk, topk) IS 'greater than or equal, as bytes';

CREATE FUNCTION topk_cmp(topk, topk) RETURNS integer
  AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION topk_cmp(topk, topk) IS 'btree comparison';

CREATE OPERATOR CLASS topk_ops DEFAULT FOR TYPE topk USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 topk_cmp(topk, topk);
COMMENT ON OPERATOR CLASS topk_ops USING btree IS 'sketches in byte order';
COMMENT ON OPERATOR FAMILY topk_ops USING btree IS 'sketches in byte order';

CREATE FUNCTION topk_hash(topk) RETURNS integer
  AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION topk_hash(topk) IS 'hash';

CREATE FUNCTION topk_hash_extended(topk, bigint) RETURNS bigint
  AS 'hashvarlenaextended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION topk_hash_extended(topk, bigint) IS 'seeded hash';

CREATE OPERATOR CLASS topk_ops DEFAULT FOR TYPE topk USING hash AS
  OPERATOR 1 =, FUNCTION 1 topk_hash(topk), FUNCTION 2 topk_hash_extended(topk, bigint);
COMMENT ON OPERATOR CLASS topk_ops USING hash IS 'sketches hashed as bytes';
COMMENT ON OPERATOR FAMILY topk_ops USING hash IS 'sketches hashed as bytes';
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
-- Functions of a text key. The Makefile repeats this file for each key type.
--
-- SSPACE cannot depend on epsilon. It is that of a full sketch at 0.01: less lets
-- a hashed grouping overrun work_mem further, and more makes it spill small groups.

CREATE FUNCTION topk_agg_step(internal, text, float8) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_text' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, text, float8) IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key text, epsilon float8) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(text, float8)
  IS 'frequent-items sketch of the keys';

CREATE FUNCTION topk_agg_step(internal, text, float8, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_text' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, text, float8, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key text, epsilon float8, weight bigint) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(text, float8, bigint)
  IS 'frequent-items sketch of the weighted keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, text, integer) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_text'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, text, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key text, slots integer) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(text, integer)
  IS 'Space-Saving sketch of the keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, text, integer, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_text'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, text, integer, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key text, slots integer, weight bigint) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(text, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE FUNCTION topk_add(sketch topk, key text) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_text' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, text) IS 'sketch with one more occurrence of a key';

CREATE FUNCTION topk_add(sketch topk, key text, weight bigint) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_text' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, text, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key text) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_forget_text' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, text) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key text) RETURNS bigint
  AS 'MODULE_PATHNAME', 'topk_count_text' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, text) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key text, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record
  AS 'MODULE_PATHNAME', 'topk_bounds_text'
  LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, text) IS 'bounds on the true count of any key';
-- Functions of a bytea key. The Makefile repeats this file for each key type.
--
-- SSPACE cannot depend on epsilon. It is that of a full sketch at 0.01: less lets
-- a hashed grouping overrun work_mem further, and more makes it spill small groups.

CREATE FUNCTION topk_agg_step(internal, bytea, float8) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_bytea' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, bytea, float8) IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key bytea, epsilon float8) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bytea, float8)
  IS 'frequent-items sketch of the keys';

CREATE FUNCTION topk_agg_step(internal, bytea, float8, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_bytea' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, bytea, float8, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key bytea, epsilon float8, weight bigint) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bytea, float8, bigint)
  IS 'frequent-items sketch of the weighted keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, bytea, integer) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_bytea'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, bytea, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key bytea, slots integer) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(bytea, integer)
  IS 'Space-Saving sketch of the keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, bytea, integer, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_bytea'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, bytea, integer, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key bytea, slots integer, weight bigint) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(bytea, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE FUNCTION topk_add(sketch topk, key bytea) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_bytea' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, bytea) IS 'sketch with one more occurrence of a key';

CREATE FUNCTION topk_add(sketch topk, key bytea, weight bigint) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_bytea' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, bytea, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key bytea) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_forget_bytea' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, bytea) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key bytea) RETURNS bigint
  AS 'MODULE_PATHNAME', 'topk_count_bytea' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, bytea) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key bytea, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record
  AS 'MODULE_PATHNAME', 'topk_bounds_bytea'
  LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, bytea) IS 'bounds on the true count of any key';
-- Functions of a bigint key. The Makefile repeats this file for each key type.
--
-- SSPACE cannot depend on epsilon. It is that of a full sketch at 0.01: less lets
-- a hashed grouping overrun work_mem further, and more makes it spill small groups.

CREATE FUNCTION topk_agg_step(internal, bigint, float8) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_bigint' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, bigint, float8) IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key bigint, epsilon float8) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bigint, float8)
  IS 'frequent-items sketch of the keys';

CREATE FUNCTION topk_agg_step(internal, bigint, float8, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_bigint' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, bigint, float8, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key bigint, epsilon float8, weight bigint) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(bigint, float8, bigint)
  IS 'frequent-items sketch of the weighted keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, bigint, integer) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_bigint'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, bigint, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key bigint, slots integer) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(bigint, integer)
  IS 'Space-Saving sketch of the keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, bigint, integer, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_bigint'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, bigint, integer, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key bigint, slots integer, weight bigint) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(bigint, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE FUNCTION topk_add(sketch topk, key bigint) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_bigint' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, bigint) IS 'sketch with one more occurrence of a key';

CREATE FUNCTION topk_add(sketch topk, key bigint, weight bigint) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_bigint' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, bigint, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key bigint) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_forget_bigint' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, bigint) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'topk_count_bigint' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, bigint) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key bigint, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record
  AS 'MODULE_PATHNAME', 'topk_bounds_bigint'
  LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, bigint) IS 'bounds on the true count of any key';
-- Functions of a uuid key. The Makefile repeats this file for each key type.
--
-- SSPACE cannot depend on epsilon. It is that of a full sketch at 0.01: less lets
-- a hashed grouping overrun work_mem further, and more makes it spill small groups.

CREATE FUNCTION topk_agg_step(internal, uuid, float8) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_uuid' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, uuid, float8) IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key uuid, epsilon float8) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(uuid, float8)
  IS 'frequent-items sketch of the keys';

CREATE FUNCTION topk_agg_step(internal, uuid, float8, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_uuid' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, uuid, float8, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key uuid, epsilon float8, weight bigint) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(uuid, float8, bigint)
  IS 'frequent-items sketch of the weighted keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, uuid, integer) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_uuid'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, uuid, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key uuid, slots integer) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(uuid, integer)
  IS 'Space-Saving sketch of the keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, uuid, integer, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_uuid'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, uuid, integer, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key uuid, slots integer, weight bigint) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(uuid, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE FUNCTION topk_add(sketch topk, key uuid) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_uuid' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, uuid) IS 'sketch with one more occurrence of a key';

CREATE FUNCTION topk_add(sketch topk, key uuid, weight bigint) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_uuid' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, uuid, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key uuid) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_forget_uuid' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, uuid) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key uuid) RETURNS bigint
  AS 'MODULE_PATHNAME', 'topk_count_uuid' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, uuid) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key uuid, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record
  AS 'MODULE_PATHNAME', 'topk_bounds_uuid'
  LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, uuid) IS 'bounds on the true count of any key';
-- Functions of a inet key. The Makefile repeats this file for each key type.
--
-- SSPACE cannot depend on epsilon. It is that of a full sketch at 0.01: less lets
-- a hashed grouping overrun work_mem further, and more makes it spill small groups.

CREATE FUNCTION topk_agg_step(internal, inet, float8) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_inet' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, inet, float8) IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key inet, epsilon float8) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(inet, float8)
  IS 'frequent-items sketch of the keys';

CREATE FUNCTION topk_agg_step(internal, inet, float8, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_agg_step_inet' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_agg_step(internal, inet, float8, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_agg(key inet, epsilon float8, weight bigint) (
  SFUNC = topk_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_agg(inet, float8, bigint)
  IS 'frequent-items sketch of the weighted keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, inet, integer) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_inet'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, inet, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key inet, slots integer) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(inet, integer)
  IS 'Space-Saving sketch of the keys';

CREATE FUNCTION topk_space_saving_agg_step(internal, inet, integer, bigint) RETURNS internal
  AS 'MODULE_PATHNAME', 'topk_space_saving_agg_step_inet'
  LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
COMMENT ON FUNCTION topk_space_saving_agg_step(internal, inet, integer, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_space_saving_agg(key inet, slots integer, weight bigint) (
  SFUNC = topk_space_saving_agg_step, STYPE = internal, SSPACE = 32768, PARALLEL = SAFE,
  FINALFUNC = topk_state_final, COMBINEFUNC = topk_state_combine,
  SERIALFUNC = topk_state_serialize, DESERIALFUNC = topk_state_deserialize);
COMMENT ON AGGREGATE topk_space_saving_agg(inet, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';

CREATE FUNCTION topk_add(sketch topk, key inet) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_inet' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, inet) IS 'sketch with one more occurrence of a key';

CREATE FUNCTION topk_add(sketch topk, key inet, weight bigint) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_add_inet' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION topk_add(topk, inet, bigint) IS 'sketch with more weight on a key';

CREATE FUNCTION topk_forget(sketch topk, key inet) RETURNS topk
  AS 'MODULE_PATHNAME', 'topk_forget_inet' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION topk_forget(topk, inet) IS 'sketch with a key erased';

CREATE FUNCTION topk_count(sketch topk, key inet) RETURNS bigint
  AS 'MODULE_PATHNAME', 'topk_count_inet' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_count(topk, inet) IS 'upper bound of a held key; 0 for any other';

CREATE FUNCTION topk_bounds(sketch topk, key inet, OUT lower_bound bigint, OUT upper_bound bigint)
  RETURNS record
  AS 'MODULE_PATHNAME', 'topk_bounds_inet'
  LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION topk_bounds(topk, inet) IS 'bounds on the true count of any key';
