\echo Use "ALTER EXTENSION topk UPDATE" to load this file. \quit

-- CREATE EXTENSION runs this script too, after those of the earlier versions.
--
-- It runs as a superuser in a schema that others may have written to. So it says
-- OR REPLACE only of the extension's own objects.
