-- Each insert calls the model. Without the index, the same search is exact and reads every vector.
CREATE TABLE articles (
    id UInt32,
    body String,
    embedding Array(Float32) MATERIALIZED embed(body),
    INDEX by_meaning embedding TYPE vector_similarity('hnsw', 'cosineDistance', 384)
) ENGINE = MergeTree ORDER BY id;

INSERT INTO articles VALUES
    (1, 'Refunds reach your bank account within five working days.'),
    (2, 'Reset your password from the sign-in page.'),
    (3, 'Parcels to other countries take two weeks to arrive.'),
    (4, 'Our shops are open from nine to six.'),
    (5, 'Returned goods are repaid in full.');

SELECT id, body
FROM articles
ORDER BY cosineDistance(embedding, (SELECT embed('When do I get my money back?')))
LIMIT 2
