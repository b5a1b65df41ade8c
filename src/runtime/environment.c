#include "chudf/runtime/environment.h"

#include "chudf/base/memory.h"
#include "chudf/base/path.h"
#include "chudf/base/privileges.h"
#include "chudf/runtime/bundled.h"

#include <errno.h>
#include <limits.h>
#include <patchlevel.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Every supported Python is a 3.x, so a version here is its minor number. */

static bool find_binary(char path[PATH_MAX]) {
    ssize_t size = readlink("/proc/self/exe", path, PATH_MAX - 1);
    path[size > 0 ? size : 0] = '\0';
    return size > 0;
}

/* A path from the binary's folder, which the caller frees. */
static char *beside_binary(const char *name) {
    char binary[PATH_MAX];
    const char *slash = find_binary(binary) ? strrchr(binary, '/') : NULL;
    return text_format("%.*s/%s", slash ? (int)(slash - binary) : 0, binary, name);
}

/* 0 if the text is no version. */
static int minor_of(const char *version) {
    return strncmp(version, "3.", 2) == 0 ? (int)strtol(version + 2, NULL, 10) : 0;
}

typedef struct Venv {
    const char *folder;
    int minor;
    char home[PATH_MAX]; /* The folder of the Python that made it. */
} Venv;

static Status venv_read(Venv *found) {
    const char *venv = found->folder;
    char *path = text_format("%s/pyvenv.cfg", venv);
    privileges_before_reading(path);
    FILE *file = fopen(path, "re");
    int reason = errno;
    free(path);
    if (!file && reason == EACCES)
        return FAIL(FAIL_USAGE,
                    "user %d may not read the venv %s; create it outside any home folder, and run "
                    "chmod -R a+rX on it",
                    (int)getuid(), venv);
    if (!file)
        return FAIL(FAIL_USAGE,
                    "%s is not a virtual environment: it has no pyvenv.cfg; create one with "
                    "`%s -m venv %s`",
                    venv, CHUDF_PYTHON, venv);
    char line[PATH_MAX];
    char key[32];
    while (fgets(line, sizeof line, file)) {
        int value = 0;
        line[strcspn(line, "\r\n")] = '\0';
        if (sscanf(line, " %31[a-z_] = %n", key, &value) != 1 || !value)
            continue;
        /* venv writes `version`; uv and virtualenv write `version_info`. */
        if (strcmp(key, "version") == 0 || strcmp(key, "version_info") == 0)
            found->minor = minor_of(line + value);
        else if (strcmp(key, "home") == 0)
            snprintf(found->home, sizeof found->home, "%s", line + value);
    }
    fclose(file);
    if (!found->minor)
        return FAIL(FAIL_USAGE, "%s/pyvenv.cfg names no Python 3 version; create the venv again",
                    venv);
    return OK;
}

static Status switch_binary(int minor, const char *venv, char **argv) {
    char *name = text_format("chudf-3.%d", minor);
    char *path = beside_binary(name);
    char *real = realpath(path, NULL);
    char binary[PATH_MAX];
    /* If that name leads to this very binary, starting it would repeat this step for ever. */
    bool is_this = real && find_binary(binary) && strcmp(real, binary) == 0;
    if (!is_this)
        execv(path, argv);
    const char *reason = is_this ? "it is this binary" : strerror(errno);
    error_set("%s%s needs Python 3.%d, but this chudf embeds 3.%d and cannot start %s (%s); build "
              "that with `make install-versioned PYTHON=python3.%d`",
              venv ? "the venv " : "the function", venv ? venv : "", minor, PY_MINOR_VERSION, path,
              reason, minor);
    if (venv)
        error_append(", or create the venv with %s", CHUDF_PYTHON);
    free(real);
    free(path);
    free(name);
    return FAIL_USAGE;
}

/* A venv brings its installation's standard library, whose compiled modules fit only that
 * installation's libpython. If ours is not on this machine, the venv's is the only one to try. */
static bool is_other_installation(const Venv *venv, const char *python) {
    char *base = text_format("%s/python3.%d", venv->home, PY_MINOR_VERSION);
    bool other = access(CHUDF_PYTHON, F_OK) == 0 && !same_file(python, CHUDF_PYTHON) &&
                 !same_file(base, CHUDF_PYTHON);
    free(base);
    return other;
}

static Status python_of(const Venv *venv, char **executable) {
    char *folder = realpath(venv->folder, NULL);
    char *python = text_format("%s/bin/python", folder ? folder : venv->folder);
    Status status = OK;
    if (access(python, X_OK) != 0)
        status = FAIL(FAIL_USAGE,
                      "the venv's %s cannot be used (%s); create the venv again, from a Python "
                      "that this user can read",
                      python, strerror(errno));
    else if (is_other_installation(venv, python))
        status = FAIL(FAIL_USAGE,
                      "the venv %s is of the Python in %s, but this chudf embeds %s; create the "
                      "venv with that, or build a chudf for it: `%s -m pip install CHUDF_SOURCE`",
                      venv->folder, venv->home, CHUDF_PYTHON, python);
    *executable = status == OK ? text_copy(python) : NULL;
    free(python);
    free(folder);
    return status;
}

static Status default_python(char **executable) {
    char *above = beside_binary("..");
    Venv venv = {.folder = above};
    bool in_venv = venv_read(&venv) == OK && venv.minor == PY_MINOR_VERSION;
    error_clear();
    Status status = in_venv ? python_of(&venv, executable) : OK;
    free(above);
    if (in_venv)
        return status;
    if (access(CHUDF_PYTHON, F_OK) != 0)
        return FAIL(FAIL_USAGE,
                    "this chudf was built for %s, which cannot be used (%s); install that Python, "
                    "name a venv of 3.%d, or build chudf again",
                    CHUDF_PYTHON, strerror(errno), PY_MINOR_VERSION);
    *executable = text_copy(CHUDF_PYTHON);
    return OK;
}

Status environment_choose(const char *venv, const char *version, char **argv, char **executable) {
    if (bundled_python()) {
        *executable = text_copy(bundled_python());
        return OK;
    }
    int wanted = version ? minor_of(version) : 0;
    if (version && !wanted)
        return FAIL(FAIL_USAGE, "'%.80s' is not a Python version such as 3.12", version);
    const char *fallback = getenv("CHUDF_VENV");
    const char *chosen = venv ? venv : fallback && *fallback ? fallback : NULL;
    int minor = wanted ? wanted : PY_MINOR_VERSION;
    Venv found = {.folder = chosen};
    if (chosen) {
        TRY(venv_read(&found));
        minor = found.minor;
    }
    if (wanted && minor != wanted) {
        if (venv)
            return FAIL(FAIL_USAGE,
                        "the version is %s, but the venv %s is of Python 3.%d; drop the version, "
                        "or create the venv with python%s",
                        version, venv, minor, version);
        chosen = NULL;
        minor = wanted;
    }
    if (minor != PY_MINOR_VERSION)
        return switch_binary(minor, chosen, argv);
    return chosen ? python_of(&found, executable) : default_python(executable);
}
