-- Sketches between databases of different encodings.
\set QUIET on
\encoding UTF8
SELECT current_database() AS home \gset
CREATE DATABASE topk_latin1 ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0;
CREATE DATABASE topk_ascii ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0;
CREATE DATABASE topk_euc ENCODING 'EUC_JP' LOCALE 'C' TEMPLATE template0;
\set build 'SELECT topk_agg(k, 0.1) FROM unnest(''{café,café,zèbre,plain}''::text[]) k, generate_series(1, 100)'

\connect topk_ascii
CREATE EXTENSION topk;
SELECT (:build) AS from_ascii, topk_keys(topk_add(topk_empty(0.5), '\xe9ff'::bytea), 1) = ARRAY[E'\xe9\xff'] AS raw \gset

-- EUC_JP has two spellings of this sign, which are one key.
\connect topk_euc
\encoding UTF8
CREATE EXTENSION topk;
SELECT (:build) AS from_euc, topk_agg(k, 0.5) AS respelled
FROM unnest(ARRAY[E'\xa2\xe2', E'\xad\xf0']) k, generate_series(1, 200) \gset

\connect :home
\encoding UTF8
BEGIN;
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS topk;
SELECT (:build) AS from_utf8, topk_add(topk_empty(0.5), '日本') AS japanese \gset
ROLLBACK;

\connect topk_latin1
\encoding UTF8
\ir begin.psql

SELECT is((:build), :'from_utf8'::topk, 'LATIN1 gives the bytes that UTF8 does');
SELECT is(listed(:'from_utf8'), 'café 200/200, plain 100/100, zèbre 100/100', 'and lists them');
SELECT is(topk_keys(:'from_utf8', 1), '{café}', 'as an array');
SELECT is((SELECT key FROM topk_changes(topk_empty(0.5), :'from_utf8', 1)), 'café', 'and as changes');
SELECT is((SELECT key FROM topk_list_bytes(:'from_utf8', 1)), '\x636166c3a9', 'the stored key is UTF-8');
SELECT is(topk_count(topk_add(:'from_utf8', 'café'), 'café'), 201::bigint, 'add and lookup convert');
SELECT is(topk_size(topk_forget(:'from_utf8', 'café')), 2, 'and so does forget');
SELECT refuses(format('topk_list(%L)', :'japanese'), '22P05 .* HINT .*topk_list_bytes');

SELECT is(:'from_euc'::topk, :'from_utf8'::topk, 'EUC_JP gives the same bytes');
SELECT results_eq(format('SELECT key, count FROM topk_list_bytes(%L)', :'respelled'),
                  $$VALUES ('\xe28992'::bytea, 400::bigint)$$, 'and counts by the converted key');

SELECT is(:'from_ascii'::topk, :'from_utf8'::topk, 'SQL_ASCII stores text as it is');
SELECT ok(:'raw', 'and gives it back as it is');

\ir end.psql
\connect :home
DROP DATABASE topk_latin1;
DROP DATABASE topk_ascii;
DROP DATABASE topk_euc;
