SELECT splitByChar('\t', Data)[1] AS user, toUInt32(splitByChar('\t', Data)[2]) AS session, count() AS clicks
FROM executable('sessions.sh', Native, 'Data String', (
        SELECT concat(user, '\t', toString(toUnixTimestamp(time)))
        FROM values('user String, time DateTime',
                    ('ada', '2024-05-01 09:00:00'), ('bob', '2024-05-01 09:05:00'),
                    ('ada', '2024-05-01 09:10:00'), ('ada', '2024-05-01 14:00:00'))
        ORDER BY user, time),
    SETTINGS check_exit_code = 1, stderr_reaction = 'log_last')
GROUP BY user, session
ORDER BY user, session
SETTINGS input_format_skip_unknown_fields = 0, input_format_native_allow_types_conversion = 0
