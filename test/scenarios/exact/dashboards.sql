-- Each table named for a heading holds what the recipe under it returned.
SELECT same('TABLE "The top 5 over time"', $$
  WITH top AS (SELECT url FROM hits WHERE at >= '2027-01-14' GROUP BY 1 ORDER BY count(*) DESC LIMIT 5)
  SELECT day, key, (SELECT count(*) FROM hits WHERE at::date = day AND coalesce(url = key, url NOT IN (TABLE top)))
  FROM unnest('{2027-01-14,2027-01-15}'::date[]) day, (TABLE top UNION ALL SELECT NULL) k (key)$$);
SELECT same('TABLE "Drilling down"', $$
  SELECT '', '/page', count(*) FROM hits UNION ALL (SELECT '/page', url, count(*) FROM hits GROUP BY 2 ORDER BY 3 DESC LIMIT 2)$$);
SELECT same('TABLE "Drilling down 2"', $$
  SELECT net, count(*) FROM hits, unnest('{10.0.0/24,10.0.1/24,10.0.2/24,10.0.3/24}'::cidr[]) net WHERE client << net GROUP BY 1 ORDER BY 2 DESC LIMIT 1$$);
SELECT same('TABLE "Top pages by visitors"', 'SELECT url, count(DISTINCT (at::date, client)) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 2');
SELECT same('SELECT DISTINCT visitors FROM "Top pages by visitors 2"', 'SELECT count(DISTINCT client) FROM hits');
SELECT same('SELECT key, views FROM "A second measure" WHERE (SELECT sum(bytes) FROM hits WHERE url = key) BETWEEN bytes_at_least AND bytes_at_most',
            'SELECT url, count(*) FROM hits GROUP BY 1 ORDER BY 2 DESC LIMIT 2');
SELECT same('TABLE "Many tenants"', $$SELECT url, count(*) FROM hits WHERE client < '10.0.1.0' GROUP BY 1 ORDER BY 2 DESC LIMIT 2$$);
