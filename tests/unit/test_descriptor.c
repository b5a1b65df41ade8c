#include "unit.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/descriptor/function.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEAD "<type>executable</type><return_type>UInt8</return_type><format>Native</format>"
#define FUNCTION(name, command, rest)                                                              \
    "<function><name>" name "</name>" HEAD "<command>" command "</command>" rest "</function>"
#define ONE(rest) "<functions>" FUNCTION("f", "f.py", rest) "</functions>"
#define RUNS(name, command) "<functions>" FUNCTION(name, command, "") "</functions>"

static char folder[64];
static FunctionSpec spec;
static char **literals;

static void write_bytes(const char *path, Slice bytes) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    fclose(file);
}

static void write_file(const char *path, const char *text) { write_bytes(path, slice_of(text)); }

static void forget(void) {
    literals_free(literals, spec.parameters.count);
    literals = NULL;
    spec_free(&spec);
}

static Status load_as(const char *path, Slice bytes, const char *name) {
    forget();
    write_bytes(path, bytes);
    return spec_load(path, name, &spec);
}

static Status load(const char *xml) { return load_as("d.xml", slice_of(xml), NULL); }

static Status find_words(char *const *words) {
    size_t count = 0;
    while (words[count + 1])
        count++;
    forget();
    return spec_find_for_script(words[0], words + 1, count, &spec, &literals);
}

#define find(...) find_words((char *[]){__VA_ARGS__, NULL})

static int enter_folder(__attribute__((unused)) void **state) {
    snprintf(folder, sizeof folder, "/tmp/chudf [test]-XXXXXX");
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return -1;
    write_file("f.py", "");
    return unsetenv("CHUDF_DESCRIPTORS");
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *at) {
    return remove(path);
}

static int leave_folder(__attribute__((unused)) void **state) {
    forget();
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void assert_in_folder(const char *path, const char *name) {
    char *expected = text_format("%s/%s", folder, name);
    assert_string_equal(path, expected);
    free(expected);
}

static const char *option(const char *name) {
    for (size_t i = 0; i < spec.option_count; i++)
        if (slice_is_any_case(slice_of(spec.options[i].name), name))
            return spec.options[i].text;
    return NULL;
}

TEST(defaults_are_those_of_clickhouse) {
    assert_ok(load(ONE("<argument><type>bigint</type><name>a</name></argument>"
                       "<argument_b><type>Array(\n UInt8\n)</type></argument_b><other/>")));
    assert_true(spec.execute_direct);
    assert_false(spec.is_pool || spec.chunk_header || spec.deterministic);
    assert_int_equal(spec.read_timeout_ms, 10000);
    assert_int_equal(spec.arguments.count, 2);
    assert_string_equal(spec.arguments.items[0].type->name, "Int64");
    assert_string_equal(spec.arguments.items[1].name, "c2");
    assert_string_equal(spec.results.items[0].name, "result");
    assert_in_folder(spec.code[CODE_FILE], "f.py");
}

TEST(values_become_canonical) {
    setenv("CHUDF_TEST_TIMEOUT", "250", 1);
    assert_ok(load(ONE("<send_chunk_header> On </send_chunk_header><!-- a comment -->"
                       "<command_read_timeout from_env='CHUDF_TEST_TIMEOUT'/><Python>\n"
                       "<MODE> Batch </MODE><cache>010</cache><show_values>no</show_values>\n"
                       "<venv>env</venv><script><![CDATA[\n  a < b]]> &amp; c</script></Python>")));
    assert_true(spec.chunk_header);
    assert_int_equal(spec.read_timeout_ms, 250);
    assert_string_equal(option("mode"), "Batch");
    assert_string_equal(option("cache"), "010");
    assert_string_equal(option("show_values"), "no");
    assert_in_folder(spec.code[CODE_VENV], "env");
    assert_string_equal(spec.code[CODE_SCRIPT], "\n  a < b & c");
    assert_int_equal(spec.script_line, 3);
    assert_null(spec.code[CODE_FILE]);
}

TEST(mistakes_are_named) {
    static const char *const CASES[][2] = {
        {ONE("<pyton/>"), "did you mean <python>"},
        {ONE("<python><version>3</version></python>"), "such as 3.12"},
        {ONE("<python><file>a</file><module>b</module></python>"), "only one of"},
        {ONE("<python><entry>a</entry><entry>b</entry></python>"), "given twice"},
        {ONE("<python>f.py</python>"), "put a path in <file>"},
        {ONE("<deterministic>maybe</deterministic>"), "true or false"},
        {ONE("<return_name from_env='CHUDF_TEST_UNSET'/>"), "CHUDF_TEST_UNSET, which is not set"},
        {ONE("<return_name from_zk='/a'/>"), "only the server"},
        {ONE("<argument><Type>UInt8</Type></argument>"), "write <Type> as <type>"},
        {ONE("<arguments><argument><type>UInt8</type></argument></arguments>"), "remove <argum"},
        {ONE("\n\n<argument><type>string</type></argument>"), "d.xml:3: "},
        {"<clickhouse>" ONE("") "</clickhouse>", "remove <functions>"},
        {FUNCTION("f", "f.py", ""), "belong in <functions><function>"},
        {RUNS("f", "cat"), "names no .py file"},
        {RUNS("f", "absent.py"), "neither beside"},
        {RUNS("f", "f.py {a:UInt8} {a:String}"), "two types"},
        {"<f><function><name>f</name><type>executable</type><format>ORC</format></function></f>",
         "unsupported format ORC"},
        {"<f><function><type>executable_pool</type><name>f</name>" HEAD
         "<command>f.py {a:UInt8}</command></function></f>",
         "parameters in a pool"},
        {"<a>\n<b></a>", "d.xml:2: invalid XML: mismatched tag"},
        {"", "no element found"},
        {"<!DOCTYPE a [<!ENTITY e SYSTEM 'f.py'>]><a>&e;</a>", "external entities"},
        {"<!DOCTYPE a SYSTEM 'f.py'><a>&e;</a>", "external entities"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_fails(load(CASES[i][0]), FAIL_USAGE, CASES[i][1]);
}

TEST(a_name_picks_one_function) {
    Slice two = BYTES("<yandex>" FUNCTION("f", "f.py", "") "<function2><name>g</name></function2>"
                                                           "</yandex>");
    assert_ok(load_as("d.xml", two, "f"));
    assert_fails(load_as("d.xml", two, "g"), FAIL_USAGE, "has no <type>");
    assert_fails(load_as("d.xml", two, "h"), FAIL_USAGE, "there is: f, g");
    assert_fails(load_as("d.xml", two, NULL), FAIL_USAGE, "2 functions: f, g");
}

static Buffer utf16(const char *ascii) {
    Buffer wide = {0};
    buffer_put_integer(&wide, 0xFEFF, 2);
    for (; *ascii; ascii++)
        buffer_put_integer(&wide, (uint8_t)*ascii, 2);
    return wide;
}

TEST(files_as_people_save_them) {
    assert_ok(load("\xEF\xBB\xBF\r\n" ONE("<python>\r\n<script>a\r\nb</script></python>") "\r\n"));
    assert_string_equal(spec.code[CODE_SCRIPT], "a\nb");
    assert_ok(load("<?xml version='1.0' encoding='windows-1251'?>" RUNS("\xFF", "f.py")));
    assert_string_equal(spec.name, "\xD1\x8F");
    assert_fails(load(RUNS("\xFF", "f.py")), FAIL_USAGE, "save the file as UTF-8");
    Buffer wide = utf16(ONE(""));
    assert_ok(load_as("d.xml", buffer_slice(&wide), "f"));
    assert_ok(find("f.py"));
    assert_string_equal(spec.name, "f");
    buffer_free(&wide);
}

TEST(yaml_lists_repeat_their_key) {
    Slice yaml = BYTES("\xEF\xBB\xBF"
                       "functions:\r\n"
                       "  - name: f\n"
                       "    type: executable\n"
                       "    format: tsv\n"
                       "    command: f.py\n"
                       "    return_type: {'@from_env': CHUDF_TEST_UNSET, '#text': Date}\n"
                       "    argument: [&a {type: String}, *a]\n"
                       "    python:\n"
                       "      version: 3.10\n"
                       "      on_null: null\n"
                       "      script: |\n"
                       "        pass\n"
                       "  - name: g\n");
    assert_ok(load_as("d.YAML", yaml, "f"));
    assert_int_equal(spec.arguments.count, 2);
    assert_string_equal(spec.results.items[0].type->name, "Date");
    assert_string_equal(spec.code[CODE_VERSION], "3.10");
    assert_string_equal(option("on_null"), "null");
    assert_int_equal(spec.script_line, 12);
    assert_fails(load_as("d.yml", yaml, "g"), FAIL_USAGE, "d.yml:13: <functions> has no <type>");
    assert_fails(load_as("d.yml", BYTES("a:\n\tb: 1"), NULL), FAIL_USAGE,
                 "2: invalid YAML: indent with spaces");
    assert_fails(load_as("d.yml", BYTES(""), NULL), FAIL_USAGE, "no <function>");
}

TEST(explosions_and_excess_are_refused) {
    Buffer xml = {0};
    Buffer yaml = {0};
    buffer_put_text(&xml, "<!DOCTYPE a [<!ENTITY e0 'xxxxxxxx'>");
    buffer_put_text(&yaml, "e0: &e0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
        buffer_printf(&xml, "<!ENTITY e%d '&e%d;&e%d;'>", i, i - 1, i - 1);
        buffer_printf(&yaml, "e%d: &e%d [*e%d, *e%d]\n", i, i, i - 1, i - 1);
    }
    buffer_put_text(&xml, "]><a>&e39;</a>");
    assert_fails(load(buffer_text(&xml)), FAIL_USAGE, "amplification");
    assert_fails(load_as("d.yml", buffer_slice(&yaml), NULL), FAIL_USAGE, "expands to more");
    assert_fails(load_as("d.yml", BYTES("a: &a [*a]"), NULL), FAIL_USAGE, "100 deep");
    xml.size = yaml.size = 0;
    for (int i = 0; i < 100000; i++) {
        buffer_put_text(&xml, "<a>");
        buffer_put_text(&yaml, "[");
    }
    assert_fails(load(buffer_text(&xml)), FAIL_USAGE, "100 deep");
    assert_fails(load_as("d.yml", buffer_slice(&yaml), NULL), FAIL_USAGE, "100 deep");
    buffer_put_zeros(&xml, MAX_DESCRIPTOR_BYTES);
    assert_fails(load_as("d.xml", buffer_slice(&xml), NULL), FAIL_USAGE, "16 MiB");
    buffer_free(&xml);
    buffer_free(&yaml);
}

TEST(words_choose_the_function_and_fill_parameters) {
    write_file("a.xml", RUNS("plain", "f.py"));
    write_file("b.xml", RUNS("with", "f.py  --k={k : Decimal(9, 2)}! {s:String},{t:String} {k}"));
    assert_ok(find("./f.py"));
    assert_string_equal(spec.name, "plain");
    assert_ok(find("f.py", "", "--k='1.5'!", "'a,\\' b','c'", "'1.5'"));
    assert_string_equal(spec.name, "with");
    assert_string_equal(spec.parameters.items[0].type->name, "Decimal(9, 2)");
    assert_string_equal(literals[0], "'1.5'");
    assert_string_equal(literals[1], "'a,\\' b'");
    assert_string_equal(literals[2], "'c'");
    assert_ok(find("f.py", "other"));
    assert_null(spec.path);
    write_file("c.xml", RUNS("again", "f.py"));
    assert_ok(find("f.py"));
    assert_string_equal(spec.sharer->name, "again");
}

TEST(only_broken_files_that_name_the_script_matter) {
    write_file("a.xml", "<functions><function><command>pdf.py");
    assert_ok(find("f.py"));
    assert_null(spec.path);
    write_file("b.xml", "<functions><function><command>f.py");
    assert_fails(find("f.py"), FAIL_USAGE, "b.xml:1: invalid XML");
    write_file("b.xml", "<clickhouse>" ONE("") "</clickhouse>");
    assert_fails(find("f.py"), FAIL_USAGE, "remove <functions>");
    write_file("b.xml", ONE("<python><version>x</version></python>"));
    assert_fails(find("f.py"), FAIL_USAGE, "<version> must be");
}

TEST(links_folders_and_the_variable) {
    assert_int_equal(mkdir("sub", 0700) | symlink("../f.py", "sub/link.py"), 0);
    write_file("a.xml", RUNS("real", "f.py"));
    assert_ok(find("sub/link.py"));
    assert_string_equal(spec.name, "real");
    assert_in_folder(spec.code[CODE_FILE], "f.py");
    write_file("b.xml", RUNS("linked", "sub/link.py"));
    assert_ok(find("sub/link.py"));
    assert_string_equal(spec.name, "linked");
    write_file("sub/c.conf", "<f>" FUNCTION("shell", "exec chudf 'f.py'",
                                            "<execute_direct>0</execute_direct>") "</f>");
    setenv("CHUDF_DESCRIPTORS", "sub/*.conf", 1);
    assert_ok(find("f.py"));
    assert_string_equal(spec.name, "shell");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(defaults_are_those_of_clickhouse),
        IN_FOLDER(values_become_canonical),
        IN_FOLDER(mistakes_are_named),
        IN_FOLDER(a_name_picks_one_function),
        IN_FOLDER(files_as_people_save_them),
        IN_FOLDER(yaml_lists_repeat_their_key),
        IN_FOLDER(explosions_and_excess_are_refused),
        IN_FOLDER(words_choose_the_function_and_fill_parameters),
        IN_FOLDER(only_broken_files_that_name_the_script_matter),
        IN_FOLDER(links_folders_and_the_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
