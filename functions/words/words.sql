SELECT *
FROM executable('words.py words --format Native', Native, 'word String, position Int64',
    (SELECT body FROM values('body String', 'Don''t panic!', '', 'Grüße, Welt')),
    SETTINGS check_exit_code = 1, stderr_reaction = 'log_last')
SETTINGS input_format_skip_unknown_fields = 0, input_format_native_allow_types_conversion = 0
