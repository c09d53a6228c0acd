
CREATE AGGREGATE topk_agg(key @key@) (SFUNC = topk_step, @state@);
COMMENT ON AGGREGATE topk_agg(@key@) IS 'sketch of the keys, for lists of up to 100';

CREATE AGGREGATE topk_agg(key @key@, epsilon float8) (SFUNC = topk_step, @state@);
COMMENT ON AGGREGATE topk_agg(@key@, float8) IS 'sketch of the keys, for an n or an epsilon';

CREATE AGGREGATE topk_agg(key @key@, epsilon float8, weight bigint) (SFUNC = topk_step, @state@);
COMMENT ON AGGREGATE topk_agg(@key@, float8, bigint)
  IS 'sketch of the weighted keys, for an n or an epsilon';

CREATE AGGREGATE topk_space_saving_agg(key @key@, slots integer) (
  SFUNC = topk_space_saving_step, @state@);
COMMENT ON AGGREGATE topk_space_saving_agg(@key@, integer) IS 'Space-Saving sketch of the keys';

CREATE AGGREGATE topk_space_saving_agg(key @key@, slots integer, weight bigint) (
  SFUNC = topk_space_saving_step, @state@);
COMMENT ON AGGREGATE topk_space_saving_agg(@key@, integer, bigint)
  IS 'Space-Saving sketch of the weighted keys';
