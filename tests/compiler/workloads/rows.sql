-- The columns are named as the functions' parameters are. Add FROM numbers(N) for N rows.
SELECT
    toInt64(1000 + cityHash64(number, 101) % 9000000) AS user_id,
    if(cityHash64(number, 102) % 50 = 0, '', ['US', 'DE', 'FR', 'GB', 'JP', 'BR'][1 + cityHash64(number, 1) % 6]) AS country,
    ['America/New_York', 'Europe/Berlin', 'Europe/Paris', 'Europe/London', 'Asia/Tokyo', 'America/Sao_Paulo'][1 + cityHash64(number, 1) % 6] AS zone,
    concat(
        ['anna', 'Ben', 'chloé', 'dmitri', 'emma.k', 'farid', 'grace', 'Hiro', 'ines', 'jack_w'][1 + cityHash64(number, 103) % 10], toString(cityHash64(number, 104) % 100000),
        if(cityHash64(number, 105) % 12 = 0, '+shop', ''), if(cityHash64(number, 106) % 30 = 0, ' at ', '@'),
        ['example.com', 'mail.example.org', 'example.net', 'Example.COM', 'corp.example', 'trash.example'][1 + cityHash64(number, 107) % 6]
    ) AS email,
    if(cityHash64(number, 108) % 25 = 0, ['', 'n/a', '12'][1 + cityHash64(number, 109) % 3], concat(
        ['(415) 7', '030 4', '01 42 ', '+44 20 7', '03-3', '+55 11 98'][1 + cityHash64(number, 1) % 6],
        toString(100 + cityHash64(number, 110) % 900), ['', ' ', '-'][1 + cityHash64(number, 111) % 3], toString(100 + cityHash64(number, 112) % 900), if(cityHash64(number, 1) % 6 IN (3, 4, 5), toString(cityHash64(number, 113) % 10), '')
    )) AS phone,
    concat(
        ['Wireless', 'Organic', 'Refurbished', 'Folding', 'Insulated', 'Handmade', 'The Original', 'Crème', 'Heated', 'Größere'][1 + cityHash64(number, 114) % 10], ' ',
        ['running', 'camping', 'gaming', 'kitchen', 'travelling', 'gardening', 'Children''s', 'office', 'cycling', 'café', 'studio'][1 + cityHash64(number, 115) % 11], ' ',
        ['Shoes', 'Headphones', 'Bottles', 'Chairs', 'Lamps', 'Backpacks', 'Knives', 'Blankets', 'Batteries', 'Speakers', 'Gloves', 'Чайник'][1 + cityHash64(number, 116) % 12], ' ',
        ['with', 'for', '&', '-'][1 + cityHash64(number, 117) % 4], ' ',
        ['accessories', 'beginners', 'charging cables', 'families', 'professionals', 'carrying cases', 'replacement filters'][1 + cityHash64(number, 118) % 7], ' ',
        char(65 + cityHash64(number, 119) % 26), toString(cityHash64(number, 120) % 900)
    ) AS title,
    multiIf(
        cityHash64(number, 2) % 4 = 0, upperUTF8(title),
        cityHash64(number, 2) % 4 = 1, concat('NEW ', replaceAll(title, 'ing', '')),
        cityHash64(number, 2) % 4 = 2, arrayStringConcat(arrayReverse(splitByChar(' ', title)), ' '),
        concat(substringUTF8(title, 1, 18), ' bundle, pack of ', toString(2 + cityHash64(number, 121) % 48))
    ) AS other_title,
    concat(
        '<p>', ['Loved it!', 'Not what I&#39;d hoped for.', 'Tr&egrave;s bien &ndash; merci.', 'とても良い', '<b>Five</b> stars'][1 + cityHash64(number, 122) % 5],
        ' Bought <a href="/p/', toString(cityHash64(number, 123) % 100000), '">', replaceAll(title, '&', '&amp;'), '</a> for &euro;', toString(5 + cityHash64(number, 124) % 300), '.</p>',
        repeat('<br>Would order again, delivery was &quot;fast&quot;.', cityHash64(number, 125) % 3)
    ) AS review,
    if(cityHash64(number, 126) % 30 = 0, ['', 'about:blank', 'http://[broken/', 'https://example.com:port/'][1 + cityHash64(number, 127) % 4], concat(
        ['https://', 'https://www.', 'http://', 'HTTPS://WWW.'][1 + cityHash64(number, 128) % 4],
        ['example.com', 'shop.example.org', 'Blog.Example.net', 'example.com:443', 'api.example.com:8443'][1 + cityHash64(number, 129) % 5],
        ['/products/', '/search/', '/c/caf%C3%A9/', '/статьи/', '/account/orders/'][1 + cityHash64(number, 130) % 5], toString(cityHash64(number, 131) % 1000000), ['', '/', '.html'][1 + cityHash64(number, 132) % 3],
        if(cityHash64(number, 133) % 5 = 0, '', concat(
            '?q=', encodeURLFormComponent(substringUTF8(title, 1, 16)), '&page=', toString(1 + cityHash64(number, 134) % 40),
            ['', '&utm_source=news&utm_medium=email', '&gclid=Cj0KCQ', '&sort=price&empty='][1 + cityHash64(number, 135) % 4]
        )),
        ['', '', '#reviews'][1 + cityHash64(number, 136) % 3]
    )) AS url,
    multiIf(
        cityHash64(number, 3) % 100 < 3, ['', 'unknown', '300.1.2.3'][1 + cityHash64(number, 137) % 3],
        cityHash64(number, 3) % 100 < 13, IPv4NumToString(toUInt32(167772160 + cityHash64(number, 138) % 16777216)),
        cityHash64(number, 3) % 100 < 33, concat('2a02:', lower(hex(toUInt16(4096 + cityHash64(number, 139) % 61440))), ':', lower(hex(toUInt16(cityHash64(number, 140) % 65536))), '::', lower(hex(toUInt16(cityHash64(number, 141) % 65536)))),
        IPv4NumToString(toUInt32(16777216 + cityHash64(number, 142) % 3700000000))
    ) AS ip,
    if(cityHash64(number, 143) % 30 = 0, ['', 'free', '12.50 EUR'][1 + cityHash64(number, 144) % 3], concat(
        if(cityHash64(number, 145) % 8 = 0, concat(toString(1 + cityHash64(number, 146) % 20), ','), ''), toString(100 + cityHash64(number, 147) % 900), '.', toString(cityHash64(number, 148) % 1000)
    )) AS amount,
    if(cityHash64(number, 149) % 30 = 0, ['', 'yesterday', '2024-02-30T10:00:00+01:00'][1 + cityHash64(number, 150) % 3], concat(
        formatDateTime(toDateTime(1672531200 + cityHash64(number, 151) % 94608000, 'UTC'), '%FT%T'),
        if(cityHash64(number, 152) % 3 = 0, concat('.', toString(100 + cityHash64(number, 153) % 900)), ''), ['+00:00', '+02:00', '-05:00', '+05:30', '-08:00'][1 + cityHash64(number, 154) % 5]
    )) AS stamp,
    toDate32('2015-01-01') + toInt32(cityHash64(number, 155) % 4000) AS signup,
    toInt64(1 + cityHash64(number, 156) % 36) AS months,
    concat(
        ['/data/', '/var/', 'warehouse/', '/users/zoë/', '/srv/scratch/'][1 + cityHash64(number, 157) % 5], ['orders', 'clicks', 'billing', 'отчёты', 'search'][1 + cityHash64(number, 158) % 5],
        '/dt=', toString(signup), '/', ['part-', 'part-', 'dump_', 'app.'][1 + cityHash64(number, 159) % 4], toString(cityHash64(number, 160) % 100000),
        ['.parquet', '.parquet', '.csv.gz', '.log', '.tsv', '.JSON', ''][1 + cityHash64(number, 161) % 7]
    ) AS path,
    unhex(concat(
        hex(reinterpretAsFixedString(toUInt32(cityHash64(number, 162) % 5000000))),
        hex(reinterpretAsFixedString(toInt16(cityHash64(number, 163) % 7000 - 2000))), hex(reinterpretAsFixedString(toUInt16(cityHash64(number, 164) % 1000))),
        if(cityHash64(number, 165) % 40 = 0, '', hex(toUInt8(cityHash64(number, 166) % 16)))
    )) AS packet,
    arrayMap(
        m -> concat(formatDateTime(toDateTime(m * 60, 'UTC'), '%R'), '-', formatDateTime(toDateTime((m + 15 + m % 7 * 15) * 60, 'UTC'), '%R')),
        arrayMap(i -> 420 + cityHash64(number, i, 167) % 150 * 5, range(1 + cityHash64(number, 168) % 6))
    ) AS slots,
    toInt64([200, 200, 200, 200, 200, 201, 204, 302, 401, 403, 404, 500, 503][1 + cityHash64(number, 169) % 13]) AS status,
    round(exp(2 + cityHash64(number, 170) % 600000 / 100000), 2) AS latency_ms,
    toInt64(exp(5 + cityHash64(number, 171) % 1700000 / 100000)) AS size,
    if(cityHash64(number, 172) % 25 = 0, ['', 'heavy', '3 stone', '1.2.3 kg'][1 + cityHash64(number, 173) % 4], concat(
        toString(cityHash64(number, 174) % 900), ['.', '.', ','][1 + cityHash64(number, 175) % 3], toString(cityHash64(number, 176) % 100), ' ', ['g', 'kg', 'KG', 'lbs', 'oz.', 'mg'][1 + cityHash64(number, 177) % 6]
    )) AS weight,
    if(cityHash64(number, 178) % 30 = 0, ['', 'latest', '2.1'][1 + cityHash64(number, 179) % 3], concat(
        ['', '', 'v'][1 + cityHash64(number, 180) % 3], toString(1 + cityHash64(number, 181) % 6), '.', toString(cityHash64(number, 182) % 40), '.', toString(cityHash64(number, 183) % 200),
        ['', '', '', '', '-rc.1', '-beta.12'][1 + cityHash64(number, 184) % 6], if(cityHash64(number, 185) % 2 = 0, concat('+build.', toString(cityHash64(number, 186) % 10000)), '')
    )) AS app_version,
    arrayMap(
        bban -> concat(
            ['DE', 'DE', 'de'][1 + cityHash64(number, 187) % 3],
            leftPad(toString(98 - toUInt128(concat(bban, '131400')) % 97 + (cityHash64(number, 188) % 20 = 0)), 2, '0'), ['', ' '][1 + cityHash64(number, 189) % 2], bban
        ),
        [toString(100000000000000000 + cityHash64(number, 190) % 800000000000000000)]
    )[1] AS account,
    cityHash64(number, 191) % 36000000 / 100000 - 180 AS lon,
    cityHash64(number, 192) % 13000000 / 100000 - 60 AS lat,
    substringUTF8(concat(
        '{"type": "', ['page_view', 'click', 'add_to_cart', 'search', 'purchase'][1 + cityHash64(number, 193) % 5], '", "ts": ', toString(1700000000000 + cityHash64(number, 194) % 30000000000),
        ', "user": {"id": ', toString(user_id), ', "email": "', email, '", "premium": ', ['true', 'false', 'null'][1 + cityHash64(number, 195) % 3], '}',
        if(cityHash64(number, 196) % 15 = 0, '', concat(
            ', "context": {"locale": "', ['en-US', 'de-DE', 'fr', 'pt-BR'][1 + cityHash64(number, 197) % 4], '", "ip": "', ip, '", "geo": ',
            if(cityHash64(number, 198) % 5 = 0, 'null', concat(
                '{"country": "', lower(country), '", "city": "', ['Austin', 'München', 'S\\u00e3o Paulo', '東京', 'Leeds', 'Lyon'][1 + cityHash64(number, 199) % 6], '", "lat": ', toString(round(lat, 4)), '}'
            )), '}'
        )),
        ', "properties": {"title": ', toJSONString(title), ', "value": ', ['0', '19.99', '"n/a"', '250', 'null', '1.5e3'][1 + cityHash64(number, 200) % 6],
        ['', ', "tags": "Sale, new,sale"', ', "tags": ["Promo", "mobile", 2024]', ', "tags": ["été", null, "B2B "]', ', "tags": null'][1 + cityHash64(number, 201) % 5],
        if(cityHash64(number, 202) % 6 = 0, concat(', "Token": "', hex(cityHash64(number, 203) % 1000000000000), '"'), ''), '}}'
    ), 1, if(cityHash64(number, 204) % 20 = 0, 10 + cityHash64(number, 205) % 100, 10000)) AS event,
    concat(
        '{"id":"A-', toString(100000 + number), '","schema":1,"buyer":"', ['Anna Weiß', 'Ben Cole', 'Chloé Roy', 'Dev Patel', '佐藤 花', 'Eve O''Neil'][1 + cityHash64(number, 206) % 6], '","items":[',
        arrayStringConcat(arrayMap(i -> concat(
            '{"sku":"SKU-', toString(cityHash64(number, i, 207) % 50000), '","price":',
            if(cityHash64(number, i, 208) % 8 = 0, concat('"', toString(cityHash64(number, i, 209) % 200), ',95"'), toString(cityHash64(number, i, 210) % 20000 / 100)),
            if(cityHash64(number, i, 211) % 3 = 0, '', concat(',"qty":', toString(1 + cityHash64(number, i, 212) % 5))), '}'
        ), range(1 + cityHash64(number, 213) % 5)), ','),
        ']', ['', ',"coupon":null', ',"coupon":{"code":"SPRING","percent":15}', ',"coupon":{"code":"GIFTWRAP"}'][1 + cityHash64(number, 214) % 4],
        ['', ',"shipping":4.9', ',"shipping":12'][1 + cityHash64(number, 215) % 3], '}'
    ) AS order_doc
