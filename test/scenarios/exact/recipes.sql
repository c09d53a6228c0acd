-- Each table named for a heading holds what the recipe under it returned.
SELECT same('TABLE "The top 3 of each group"', $$
  SELECT day, url, count FROM (SELECT at::date AS day, url, count(*), rank() OVER (PARTITION BY at::date ORDER BY count(*) DESC)
                               FROM hits WHERE at < '2027-01-03' GROUP BY 1, 2) t WHERE rank <= 3$$);
SELECT same('TABLE "Joining back to a table"', $$
  SELECT client, sum(bytes), name FROM hits LEFT JOIN clients ON address = client GROUP BY 1, 3 ORDER BY 2 DESC LIMIT 2$$);
SELECT same('SELECT key, count FROM "Above a share"', 'SELECT url, count(*) FROM hits GROUP BY 1 HAVING count(*) > 4000');
SELECT same('TABLE "NULL as a key"', $$
  SELECT coalesce(referrer, '(none)'), round(count(*) / 1000.0, 1) FROM visits GROUP BY referrer ORDER BY 2 DESC LIMIT 2$$);
SELECT same('TABLE "Tags in an array"', $$
  SELECT ARRAY[(SELECT mode() WITHIN GROUP (ORDER BY tag) FROM posts, unnest(tags) tag)], ARRAY[mode() WITHIN GROUP (ORDER BY author)] FROM posts$$);
SELECT same('TABLE "Money"', 'SELECT product, sum(amount) FROM payments WHERE amount > 0 GROUP BY 1 ORDER BY 2 DESC LIMIT 2');
SELECT same('TABLE "Money 2"', 'SELECT product, sum(amount), sum(amount) FROM payments GROUP BY 1 ORDER BY 2 DESC LIMIT 2');
SELECT same('TABLE "Exact counts in a second pass"', 'SELECT url, count(*), true FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 3');
