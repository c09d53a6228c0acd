-- Sketches between databases of different encodings.
\set QUIET on
\encoding UTF8
SELECT current_database() AS home \gset
CREATE DATABASE topk_latin1 ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0;
CREATE DATABASE topk_ascii ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0;
CREATE DATABASE topk_euc ENCODING 'EUC_JP' LOCALE 'C' TEMPLATE template0;
CREATE DATABASE topk_windows ENCODING 'WIN1252' LOCALE 'C' TEMPLATE template0;
\set build 'SELECT topk_agg(k, 0.1) FROM unnest(''{café,café,zèbre,plain}''::text[]) k, generate_series(1, 100)'

\connect topk_ascii
CREATE EXTENSION topk;
SELECT (:build) AS from_ascii, topk_keys(topk_add(topk_empty(0.5), '\xe9ff'::bytea), 1) = ARRAY[E'\xe9\xff'] AS raw \gset

-- EUC_JP has two spellings of one sign, and WIN1252 has bytes that are no character.
\set odd_keys 'SELECT (SELECT array_agg((k, n) ORDER BY k) FROM (SELECT k, count(*) FROM odd GROUP BY 1) g (k, n)) = '
\set odd_keys :odd_keys '(SELECT array_agg((key, count) ORDER BY key) FROM topk_list(s) '
\set odd_keys :odd_keys ' WHERE topk_count(s, key) = count AND topk_size(topk_forget(s, key)) = topk_size(s) - 1) '
\set odd_keys :odd_keys 'AND topk_from_datasketches(topk_to_datasketches(s, e), e) = s '
\set odd_keys :odd_keys 'FROM getdatabaseencoding() e, (SELECT topk_agg(k, 0.1) FROM odd) t (s)'
\connect topk_euc
\encoding UTF8
CREATE EXTENSION topk;
CREATE TABLE odd AS SELECT k FROM unnest(ARRAY[E'\xa2\xe2', E'\xad\xf0']) WITH ORDINALITY t (k, n), generate_series(1, 200 * n);
SELECT (:build) AS from_euc, (:odd_keys) AS euc_keys_right \gset

\connect topk_windows
\encoding UTF8
CREATE EXTENSION topk;
CREATE TABLE odd AS SELECT unnest(ARRAY[chr(129), chr(129), chr(141), 'a' || chr(129), chr(255) || chr(24) || chr(129), 'é']) AS k;
SELECT (:odd_keys) AS windows_keys_right, topk_add(topk_empty(1), chr(129)) AS escaped \gset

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
SELECT ok(:'euc_keys_right', 'and keeps two spellings apart, as GROUP BY does');
SELECT ok(:'windows_keys_right', 'WIN1252 counts, lists and finds text that does not convert');
SELECT refuses(format('topk_list(%L)', :'escaped'), '22021');
SELECT is(topk_keys(topk_agg(ROW(1, 'é'::text)), 1, NULL::bytea), '{"\\x28312cc3a929"}', 'a row is held as UTF-8 too');

-- The DataSketches extension writes the server's encoding, and Java writes UTF-8.
SELECT is(topk_count(topk_from_datasketches(image, encoding), 'café'), 100::bigint, 'an import from ' || encoding),
       is(topk_to_datasketches(topk_add(topk_empty(0.2), 'café', 100), encoding), image, 'and an export to it'),
       refuses(format('topk_from_datasketches(%L)', image), '22023 encoding .* HINT .*LATIN1')
FROM unnest('{LATIN1,UTF8}'::name[]) encoding,
     topk_to_datasketches(topk_add(topk_empty(0.2), convert_to('café', encoding), 100)) image \g (fieldsep='\n')
SELECT refuses(format('topk_to_datasketches(%L)', :'from_utf8'), '22023 encoding');
SELECT refuses(format($$topk_to_datasketches(%L, 'LATIN1')$$, :'japanese'), '22P05');
SELECT refuses($$topk_to_datasketches(words('a'), 'Klingon')$$, '22023 invalid encoding');
SELECT is(topk_from_datasketches(topk_to_datasketches(words('a', 0.2))), words('a', 0.2), 'ASCII needs no encoding');

SELECT is(:'from_ascii'::topk, :'from_utf8'::topk, 'SQL_ASCII stores text as it is');
SELECT ok(:'raw', 'and gives it back as it is');

\ir end.psql
\connect :home
DROP DATABASE topk_latin1;
DROP DATABASE topk_ascii;
DROP DATABASE topk_euc;
DROP DATABASE topk_windows;
