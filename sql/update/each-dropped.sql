
DROP FUNCTION topk_agg_step(internal, @key@, float8), topk_agg_step(internal, @key@, float8, bigint),
  topk_space_saving_agg_step(internal, @key@, integer),
  topk_space_saving_agg_step(internal, @key@, integer, bigint);
