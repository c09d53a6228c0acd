-- Build, store, merge and list.
CREATE TABLE hits (hour int, url text, bytes bigint);
INSERT INTO hits
SELECT i % 3, '/page/' || 1000 / i, 3000000000 FROM generate_series(1, 1000) i;

SELECT * FROM topk_list((SELECT topk_agg(url) FROM hits), 3);
SELECT * FROM topk_list((SELECT topk_agg(url, 0.1) FROM hits), 3);
SELECT * FROM topk_list((SELECT topk_space_saving_agg(url, 10, bytes) FROM hits), 3);

CREATE TABLE hourly AS
SELECT hour, topk_agg(url, 0.1 ORDER BY url) AS urls FROM hits GROUP BY 1;
SELECT topk_total(s), topk_error(s), topk_size(s), topk_keys(s, 3)
FROM (SELECT topk_union_agg(urls) AS s FROM hourly) t;

SELECT topk_add(topk_empty(0.5), 'a');
SELECT topk_to_json(topk_empty(0.5));

DROP TABLE hits, hourly;
