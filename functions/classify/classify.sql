CREATE TABLE tickets ENGINE = Memory AS
SELECT * FROM values('id UInt32, body String',
    (1, 'I was charged twice.'), (2, 'Where is my parcel?'), (3, 'I was charged twice.'));

-- Keep the answers, as the cache lasts only as long as its worker.
-- ClickHouse cancels only between blocks, so small ones stop the paid calls soon.
CREATE TABLE classified ENGINE = Memory AS
SELECT id, classify(body) AS answer FROM tickets SETTINGS max_block_size = 100;

SELECT id, answer.value.topic, answer.value.urgency, answer.error FROM classified ORDER BY id
