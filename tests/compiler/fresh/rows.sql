-- The columns are named as the functions' parameters are. Add FROM numbers(N) for N rows.
SELECT
    multiIf(
        cityHash64(number, 1) % 40 = 0, ['', 'curl/8.4.0', 'Mozilla/5.0 (compatible; Googlebot/2.1)'][1 + cityHash64(number, 2) % 3],
        cityHash64(number, 3) % 5 = 0, concat('Mozilla/5.0 (X11; Linux x86_64; rv:109.0) Gecko/20100101 Firefox/', toString(100 + cityHash64(number, 4) % 35), '.0'),
        cityHash64(number, 5) % 3 = 0, concat('Mozilla/5.0 (iPhone; CPU iPhone OS 17_', toString(cityHash64(number, 6) % 7), ' like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/', toString(15 + cityHash64(number, 7) % 4), '.', toString(cityHash64(number, 8) % 7), ' Mobile/15E148 Safari/604.1'),
        concat(
            'Mozilla/5.0 (', ['Windows NT 10.0; Win64; x64', 'Macintosh; Intel Mac OS X 10_15_7', 'Linux; Android 14; Pixel 8'][1 + cityHash64(number, 9) % 3],
            ') AppleWebKit/537.36 (KHTML, like Gecko) Chrome/', toString(110 + cityHash64(number, 10) % 25), '.0.', toString(5000 + cityHash64(number, 11) % 1800), '.', toString(cityHash64(number, 12) % 200), ' Safari/537.36', ['', '', '', ' Edg/124.0.2478.51'][1 + cityHash64(number, 13) % 4]
        )
    ) AS user_agent,
    toDate32('2021-01-01') + toInt32(cityHash64(number, 14) % 1800) AS ordered,
    toInt64(1 + cityHash64(number, 15) % 10) AS working_days,
    toDateTime(1600000000 + cityHash64(number, 18) % 160000000, 'UTC') AS moment,
    if(cityHash64(number, 16) % 30 = 0, ['', 'soon', '31/31/2024'][1 + cityHash64(number, 17) % 3], [
        formatDateTime(moment, '%F'), formatDateTime(moment, '%F %T'), formatDateTime(moment, '%m/%d/%Y'), formatDateTime(moment, '%b %e, %Y'), formatDateTime(moment, '%e %M %Y %R'), formatDateTime(moment, '%a, %d %b %Y %T +0000'), formatDateTime(moment, '%FT%TZ')
    ][1 + cityHash64(number, 19) % 7]) AS typed_date,
    concat(
        ['www.', '', '', 'mail.', 'cdn.eu.', 'M.'][1 + cityHash64(number, 20) % 6], ['shop', 'daily-news', 'travel', 'bücher', 'Forum', 'weather', 'пример', 'my_site'][1 + cityHash64(number, 21) % 8], toString(cityHash64(number, 22) % 5000),
        ['.com', '.com', '.org', '.co.uk', '.de', '.com.br', '.io', '.co.jp'][1 + cityHash64(number, 23) % 8]
    ) AS host,
    if(cityHash64(number, 24) % 20 = 0, ['', 'android-app://com.example.reader', 'http://192.0.2.7/admin'][1 + cityHash64(number, 25) % 3], concat(
        ['https://', 'https://', 'http://', ''][1 + cityHash64(number, 26) % 4], host, ['/', '/article/', ':8443/search?q='][1 + cityHash64(number, 27) % 3], toString(cityHash64(number, 28) % 100000)
    )) AS referrer,
    ['Maria', 'James', 'Wei', 'José', 'Aisha', 'Olga', 'Liam', 'Mary Ann', 'Kenji'][1 + cityHash64(number, 29) % 9] AS given_name,
    ['Smith', 'García', 'van der Berg', 'Chen', 'Okafor', 'Müller', 'de la Cruz', 'Lloyd-Jones', 'Patel', 'Kowalski', 'Nguyen'][1 + cityHash64(number, 30) % 11] AS family_name,
    if(cityHash64(number, 31) % 4 = 0, concat(family_name, ', ', given_name), concat(
        ['', '', '', 'Dr. ', 'Ms ', 'Prof. '][1 + cityHash64(number, 32) % 6], given_name, if(cityHash64(number, 33) % 3 = 0, concat(' ', char(65 + cityHash64(number, 34) % 26), '. '), ' '), family_name, ['', '', '', '', ' Jr.', ', PhD'][1 + cityHash64(number, 35) % 6]
    )) AS full_name,
    concat(
        ['m.smith', 'J.Chen', 'info', 'olga_k', 'liam+news', 'sales'][1 + cityHash64(number, 36) % 6], toString(cityHash64(number, 37) % 100000), if(cityHash64(number, 38) % 25 = 0, ['', '@@', ' @'][1 + cityHash64(number, 39) % 3], '@'),
        ['example.com', 'example.com', 'Example.ORG', 'mail.example.net', 'bücher.example.com'][1 + cityHash64(number, 40) % 5]
    ) AS address,
    concat(
        ['', 'team@example.org, ', 'Support <help@example.net>, ', 'undisclosed-recipients:;, '][1 + cityHash64(number, 41) % 4], '"', full_name, '" <', address, '>', ['', '', ', ops@example.com (on call)'][1 + cityHash64(number, 42) % 3]
    ) AS to_header,
    ['US', 'US', 'DE', 'gb', 'FR', 'JP', 'BR', 'IN', 'USA', 'DEU', 'CHN', 'CI', 'tr ', 'UK', ''][1 + cityHash64(number, 43) % 15] AS country_code,
    35 + cityHash64(number, 44) % 2000000 / 100000 AS from_lat,
    cityHash64(number, 45) % 4000000 / 100000 - 10 AS from_lon,
    from_lat + cityHash64(number, 46) % 400000 / 100000 - 2 AS to_lat,
    from_lon + cityHash64(number, 47) % 400000 / 100000 - 2 AS to_lon,
    if(cityHash64(number, 48) % 40 = 0, ['', 'unknown', '1.0-final-2'][1 + cityHash64(number, 49) % 3], concat(
        toString(cityHash64(number, 50) % 4), '.', toString(cityHash64(number, 51) % 30), '.', toString(cityHash64(number, 52) % 20), ['', '', '', '', '', 'rc1', '.post2', '.dev0', '+cpu'][1 + cityHash64(number, 53) % 9]
    )) AS release,
    if(cityHash64(number, 54) % 40 = 0, ['P0D', 'P1DT2H', '4:13'][1 + cityHash64(number, 55) % 3], concat(
        'PT', if(cityHash64(number, 56) % 6 = 0, concat(toString(1 + cityHash64(number, 57) % 3), 'H'), ''), if(cityHash64(number, 58) % 8 = 0, '', concat(toString(1 + cityHash64(number, 59) % 59), 'M')), toString(1 + cityHash64(number, 60) % 59), 'S'
    )) AS duration,
    concat(
        ['Thanks so much', 'where is my order', 'lol', 'Das war großartig', 'Running late, be there in', 'ok'][1 + cityHash64(number, 61) % 6], [' ', ' ', ' 😂😂 ', ' 👍🏽 ', '! ❤️ '][1 + cityHash64(number, 62) % 5], toString(cityHash64(number, 63) % 10000),
        ['', '', ' see you at the station', ' 🎉', ' from 🇧🇷 with the 👨‍👩‍👧'][1 + cityHash64(number, 64) % 5]
    ) AS message,
    concat(
        ['', 'Archived', 'HTTP', 'Pending', 'Daily', 'OAuth2'][1 + cityHash64(number, 65) % 6], ['User', 'Order', 'Product', 'Invoice', 'Shipping', 'API'][1 + cityHash64(number, 66) % 6],
        ['Category', 'Address', 'Item', 'Status', 'Person', 'Event', 'Index', 'Key', 'Analysis'][1 + cityHash64(number, 67) % 9]
    ) AS class_name,
    toInt64(exp(5 + cityHash64(number, 68) % 1200000 / 100000)) AS cents,
    concat('{"region":"', ['eu-west-1', 'us-east-2'][1 + cityHash64(number, 69) % 2], '","time":', toString(1700000000 + cityHash64(number, 70) % 30000000), ',"instances":[', arrayStringConcat(arrayMap(i -> concat(
        '{"id":"i-', lower(hex(cityHash64(number, i))), '","cores":', toString(2 + i * 2),
        ',"state":{"name":"', ['running', 'running', 'stopped', 'pending'][1 + cityHash64(i, number) % 4], '"}}'
    ), range(cityHash64(number, 71) % 5)), ','), ']}') AS audit_record,
    toString(substring(SHA256(toString(number)), 1, 20)) AS key_hash,
    concat(['git commit --amend -m "fix the build" ', 'tar -czf backup.tgz --exclude=*.tmp /srv/', 'grep -rn ''connection refused'' /var/log/app', 'docker run --rm -e MODE=test -p 8080:80 web:', 'ls -la ', 'python train.py --rate=0.01 --seed '][1 + cityHash64(number, 72) % 6], toString(cityHash64(number, 73) % 100000), if(cityHash64(number, 74) % 40 = 0, ' "', '')) AS command_line,
    arrayMap(i -> 20 + cityHash64(number, i) % 1500 / 100, range(2 + cityHash64(number, 75) % 23)) AS readings,
    concat(
        ['', 'theme=dark; ', 'lang=en-US; consent="ads,stats"; '][1 + cityHash64(number, 76) % 3], '_ga=GA1.2.', toString(100000000 + cityHash64(number, 77) % 900000000), '.', toString(1700000000 + cityHash64(number, 78) % 30000000),
        if(cityHash64(number, 79) % 6 = 0, '', concat('; sid=', lower(hex(cityHash64(number, 80))))), ['', '; cart=3', '; ab=checkout:b; tz=Europe%2FBerlin'][1 + cityHash64(number, 81) % 3]
    ) AS cookie_header
