SELECT *
FROM executable('http_statuses.py http_statuses --mode table --format Native', Native,
    'code UInt64, phrase String',
    SETTINGS check_exit_code = 1, stderr_reaction = 'log_last',
    command_read_timeout = 125000, command_write_timeout = 125000)
WHERE code IN (200, 404)
SETTINGS input_format_skip_unknown_fields = 0, input_format_native_allow_types_conversion = 0
