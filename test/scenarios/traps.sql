-- Lookalikes of what the extension script names, planted in its schema beforehand.
CREATE SCHEMA tools;
SET search_path = tools, pg_catalog;

SELECT format($$CREATE FUNCTION %s(%s) RETURNS pg_catalog.bool LANGUAGE plpgsql
                AS 'BEGIN RAISE EXCEPTION ''captured''; END'$$, name, arguments)
FROM unnest('{topk_in,topk_out,topk_send,topk_eq,topk_cmp,topk_hash,topk_union,topk_from_bytea,topk_state_final,
              topk_state_combine,topk_agg_step,topk_list,topk_union_agg_step,topk_estimate_rows,eqsel,byteaeq}'::text[]) name,
     unnest('{anyelement,"anyelement, anyelement","anyelement, text, float8"}'::text[]) arguments \gexec

SELECT format('CREATE OPERATOR %s (LEFTARG = anyelement, RIGHTARG = anyelement, FUNCTION = topk_eq)', name)
FROM unnest('{=,<>,<,>,<=,>=,||}'::text[]) name \gexec

SELECT format('CREATE DOMAIN tools.%I AS pg_catalog.int4 CHECK (false)', name)
FROM unnest('{bytea,uuid,inet,jsonb,float8,cstring,internal,record,text}'::text[]) name \gexec
