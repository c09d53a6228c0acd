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
