#!/bin/sh
# Runs the examples through a shell pipe, then in real ClickHouse SQL. See `make demo`.
set -eu
cd "$(dirname "$0")/.."
CHUDF_VENV=$(realpath "${DEPS:-.deps}/venv")
export CHUDF_VENV
cd functions

show() {
    command=$(cat)
    printf '\n$ %s\n' "$command"
    sh -ec "$command" </dev/null
}

echo "A function is plain Python:"
show <<'END'
cat url_host/url_host.py
END

printf '\nThrough a shell pipe, as text and as RowBinary ([1, 2] in, 3 out):\n'
show <<'END'
printf 'https://Example.com/a\nhttp://xn--bcher-kva.example:8080/\n' |
    chudf run url_host/url_host.py --format TSV
END
show <<'END'
printf '\2\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0' | my_function/my_function.py | od -An -tu8
END

printf '\nIn SQL, on embedded ClickHouse:\n'
show <<'END'
chudf sql -f url_host/url_host.py --format PrettyCompact "
    SELECT url_host(concat('https://Shop', number % 3, '.example/item/', number)) AS host, count()
    FROM numbers(30000) GROUP BY host ORDER BY host"
END
show <<'END'
chudf sql -f my_function/my_function.xml --format PrettyCompact "
    SELECT range(number + 1) AS numbers, myFunc(numbers) AS total FROM numbers(4)"
END
