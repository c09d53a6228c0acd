-- These keys would all collide if the server hashed under a secret of zeros, because XXH3
-- multiplies words in pairs. A collision would show here as a DEBUG message.
CREATE TABLE crafted AS
SELECT overlay(decode(repeat('00', 48), 'hex') PLACING int8send(i) FROM 9) AS key
FROM generate_series(1, 1000) i;

SET client_min_messages = debug1;
SELECT topk_size(topk_agg(key, 0.001)) FROM crafted;
RESET client_min_messages;

DROP TABLE crafted;
