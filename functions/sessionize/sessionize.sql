SELECT *
FROM executable('sessionize.py sessionize --mode table --format RowBinaryWithNamesAndTypes --exit-status-checked',
    RowBinaryWithNamesAndTypes, 'user String, start DateTime, end DateTime, clicks Int64',
    (SELECT user, time
     FROM values('user String, time DateTime',
                 ('ada', '2024-05-01 09:00:00'), ('bob', '2024-05-01 09:05:00'),
                 ('ada', '2024-05-01 09:30:00'), ('ada', '2024-05-01 10:00:01'))
     ORDER BY user, time),
    SETTINGS check_exit_code = 1, stderr_reaction = 'log_last',
    command_read_timeout = 125000, command_write_timeout = 125000)
SETTINGS input_format_skip_unknown_fields = 0
