-- Each table named for a heading holds what the recipe under it returned.
SELECT same('TABLE "From topn"', $$VALUES ('/a', 70), ('/b', 30)$$);
SELECT same('SELECT count(urls) FROM old_rollup', 'VALUES (2)');
SELECT same('TABLE "DataSketches"', 'SELECT count(*) FROM hits');
