SELECT *
FROM executable('words.py words --mode table --format RowBinaryWithNamesAndTypes --exit-status-checked',
    RowBinaryWithNamesAndTypes, 'word String, position Int64',
    (SELECT body FROM values('body String', 'Don''t panic!', '', 'Grüße, Welt')),
    SETTINGS check_exit_code = 1, stderr_reaction = 'log_last',
    command_read_timeout = 125000, command_write_timeout = 125000)
SETTINGS input_format_skip_unknown_fields = 0
