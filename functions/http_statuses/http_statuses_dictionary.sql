-- A server takes an executable source only from its configuration files, with the same settings.
CREATE DICTIONARY http_statuses (code UInt64, phrase String)
PRIMARY KEY code
SOURCE(EXECUTABLE(
    command 'http_statuses.py http_statuses --mode table --format Native' format 'Native'
    execute_direct 1 check_exit_code 1 stderr_reaction 'log_last'))
LAYOUT(HASHED())
LIFETIME(0);

SELECT arrayJoin([404, 502, 999]) AS code, dictGet('http_statuses', 'phrase', toUInt64(code)) AS phrase
