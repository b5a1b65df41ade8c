CREATE TABLE posts (body String) ENGINE = Memory;

INSERT INTO posts VALUES ('To be, or not to be');

-- Each read of this table runs the function over the posts of that moment.
CREATE TABLE post_words (word String, position Int64)
ENGINE = Executable('words.py words --mode table --format RowBinaryWithNamesAndTypes --exit-status-checked',
    RowBinaryWithNamesAndTypes, (SELECT body FROM posts))
SETTINGS check_exit_code = 1, stderr_reaction = 'log_last',
    command_read_timeout = 125000, command_write_timeout = 125000;

SELECT word, count() AS uses FROM post_words GROUP BY word ORDER BY uses DESC, word
SETTINGS input_format_skip_unknown_fields = 0
