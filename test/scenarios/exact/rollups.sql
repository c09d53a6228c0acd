-- Each table named for a heading holds what the recipe under it returned. The page's one new row has no bytes.
SELECT same('TABLE "Views at several levels"', 'SELECT url, count(bytes) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 2');
SELECT same('TABLE "A live rollup"', $$SELECT url, count(*) FROM hits WHERE at >= '2027-01-14' GROUP BY 1 ORDER BY 2 DESC LIMIT 2$$);
SELECT same('SELECT count(*) FROM live', 'VALUES (14)');
SELECT same('TABLE "Sliding windows"', $$
  SELECT day, count(bytes) FROM unnest('{2027-01-13,2027-01-14}'::date[]) day JOIN hits ON at::date BETWEEN day - 6 AND day GROUP BY 1$$);
SELECT same('TABLE "Changing the size"', 'SELECT ARRAY(SELECT url FROM batch GROUP BY 1 ORDER BY count(*) DESC LIMIT 2)');
