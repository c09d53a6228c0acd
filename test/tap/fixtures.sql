-- What each release stored must open, unchanged, in every later one. Never edit a fixture.
\ir begin.psql

CREATE TABLE fixtures (name text, frame text, image text, facts text, list text);
\copy fixtures FROM PROGRAM 'tail -q -n +2 test/fixtures/*.tsv'
SELECT cmp_ok(count(*), '>=', 16::bigint, 'fixtures are found') FROM fixtures;

SELECT is((topk_algorithm(s), topk_capacity(s), topk_total(s), topk_error(s))::text, facts, name),
       is((SELECT coalesce(string_agg(format('%s:%s/%s', encode(key, 'hex'), count, lower_bound), ' ' ORDER BY count DESC, key), '')
           FROM topk_list_bytes(s)), list, 'its list'),
       is(encode(topk_forget(s, 'new'::bytea)::bytea, 'hex'), frame, 'it is written the same way'),
       is(topk_total(topk_add(s || s, 'new'::bytea)), 2 * topk_total(s) + 1, 'it can be added to')
FROM fixtures, CAST (decode(frame, 'hex') AS topk) s \g (fieldsep='\n')

SELECT is(topk_count(decode(frame, 'hex')::topk, spelling), 2::bigint, name || ' reads text by its kind')
FROM fixtures JOIN (VALUES ('kind_uuid', 'A0EEBC999C0B4EF8BB6D6BB9BD380A11'), ('kind_bytea', '\xDEAD'),
                           ('kind_row_wide', '(2001:DB8::1,"{1.50}",a)')) t (name, spelling) USING (name);

SELECT is(encode(topk_from_datasketches(decode(image, 'hex'))::bytea, 'hex'), frame, name || ', from its image')
FROM fixtures WHERE image IS NOT NULL;

\ir end.psql
