SELECT id, w.word, w.position
FROM values('id UInt8, body String', (1, 'Don''t panic!'), (2, ''), (3, 'Grüße, Welt'))
ARRAY JOIN words(body) AS w
