CREATE TABLE clicks (user String, time DateTime) ENGINE = Memory;

INSERT INTO clicks VALUES ('ada', '2024-05-01 09:00:00'), ('ada', '2024-05-01 09:10:00');

-- Each read of this table runs the function over the clicks of that moment.
CREATE TABLE sessions (user String, start DateTime, end DateTime, clicks Int64)
ENGINE = Executable('sessionize.py sessionize --mode table --format RowBinaryWithNamesAndTypes --exit-status-checked',
    RowBinaryWithNamesAndTypes, (SELECT user, time FROM clicks ORDER BY user, time))
SETTINGS check_exit_code = 1, stderr_reaction = 'log_last',
    command_read_timeout = 125000, command_write_timeout = 125000;

SELECT user, clicks FROM sessions ORDER BY user, start
SETTINGS input_format_skip_unknown_fields = 0
