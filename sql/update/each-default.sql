
@create@ AGGREGATE topk_agg(key @key@) (SFUNC = topk_step, @state@);
COMMENT ON AGGREGATE topk_agg(@key@) IS 'sketch of the keys, for lists of up to 100';
