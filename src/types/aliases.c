#include "chudf/types/aliases.h"

#include "chudf/base/compiler.h"

#include <strings.h>

static const struct {
    const char *family;
    const char *spellings; /* Each ends with a comma. */
} ALIASES[] = {
    {"Bool", "BOOL,BOOLEAN,"},
    {"Date", "DATE,"},
    {"Date32", "DATE32,"},
    {"DateTime", "DATETIME,TIMESTAMP,"},
    {"DateTime32", "DATETIME32,"},
    {"DateTime64", "DATETIME64,"},
    {"Decimal", "DECIMAL,DEC,FIXED,NUMERIC,"},
    {"Decimal32", "DECIMAL32,"},
    {"Decimal64", "DECIMAL64,"},
    {"Decimal128", "DECIMAL128,"},
    {"Decimal256", "DECIMAL256,"},
    {"Enum", "ENUM,"},
    {"FixedString", "BINARY,"},
    {"Float32", "FLOAT,REAL,SINGLE,"},
    {"Float64", "DOUBLE,DOUBLE PRECISION,"},
    {"IPv4", "INET4,"},
    {"IPv6", "INET6,"},
    {"Int8", "BYTE,INT1,INT1 SIGNED,TINYINT,TINYINT SIGNED,"},
    {"Int16", "SMALLINT,SMALLINT SIGNED,"},
    {"Int32", "INT,INT SIGNED,INTEGER,INTEGER SIGNED,MEDIUMINT,MEDIUMINT SIGNED,"},
    {"Int64", "BIGINT,BIGINT SIGNED,SIGNED,"},
    {"JSON", "JSON,"},
    {"String", "BINARY LARGE OBJECT,BINARY VARYING,BLOB,BYTEA,CHAR,CHAR LARGE OBJECT,CHAR VARYING,"
               "CHARACTER,CHARACTER LARGE OBJECT,CHARACTER VARYING,CLOB,LONGBLOB,LONGTEXT,"
               "MEDIUMBLOB,MEDIUMTEXT,NATIONAL CHAR,NATIONAL CHAR VARYING,NATIONAL CHARACTER,"
               "NATIONAL CHARACTER LARGE OBJECT,NATIONAL CHARACTER VARYING,NCHAR,"
               "NCHAR LARGE OBJECT,NCHAR VARYING,NVARCHAR,TEXT,TINYBLOB,TINYTEXT,VARBINARY,"
               "VARCHAR,VARCHAR2,"},
    {"Time", "TIME,"},
    {"Time64", "TIME64,"},
    {"UInt8", "INT1 UNSIGNED,TINYINT UNSIGNED,"},
    {"UInt16", "SMALLINT UNSIGNED,YEAR,"},
    {"UInt32", "INT UNSIGNED,INTEGER UNSIGNED,MEDIUMINT UNSIGNED,"},
    {"UInt64", "BIGINT UNSIGNED,BIT,SET,UNSIGNED,"},
};

const char *type_alias_target(Slice name) {
    if (slice_is(name, "GEOMETRY")) /* ClickHouse takes this one alias only in capitals. */
        return "Geometry";
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        for (const char *at = ALIASES[i].spellings; *at;) {
            size_t size = strcspn(at, ",");
            if (size == name.size && strncasecmp(at, (const char *)name.data, size) == 0)
                return ALIASES[i].family;
            at += size + 1;
        }
    }
    return NULL;
}
