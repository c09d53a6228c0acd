-- Each table named for a heading holds what the recipe under it returned.
CREATE VIEW exact AS
SELECT url AS key, sum(CASE WHEN at >= '2027-01-08' THEN 1 ELSE -1 END) AS change,
       count(*) FILTER (WHERE at >= '2027-01-14') - count(*) FILTER (WHERE at::date BETWEEN '2027-01-07' AND '2027-01-13') / 7.0 AS rise,
       round(sum(0.5 ^ (date_part('epoch', '2027-01-14 22:00' - date_trunc('hour', at)) / 86400))) AS weighted
FROM hits GROUP BY 1;

SELECT same('SELECT key FROM "What changed" JOIN exact USING (key) WHERE change BETWEEN min_change AND max_change',
            'SELECT key FROM exact ORDER BY abs(change) DESC LIMIT 1');
SELECT same('SELECT key FROM "Risers, between periods of different length" JOIN exact USING (key)
             WHERE rise BETWEEN more_a_day_at_least AND more_a_day_at_least * 1.01',
            'SELECT key FROM exact ORDER BY rise DESC LIMIT 1');
SELECT same('SELECT key FROM "Trending now" JOIN exact USING (key) WHERE guaranteed AND weighted = score',
            'SELECT key FROM exact ORDER BY weighted DESC LIMIT 3');
