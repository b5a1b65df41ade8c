#include "chudf/runtime/interpreter.h"

#include "chudf/base/memory.h"
#include "chudf/process/python_children.h"
#include "chudf/runtime/audit.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/frozen.h"

#include <sys/mman.h>

/* Start-up fills Python's first megabyte anyway, and one call maps it faster than 256 faults. */
static void *allocate_arena(void *Py_UNUSED(context), size_t size) {
    enum { SURELY_USED = 1 << 20 };
    static size_t mapped;
    int populate = mapped < SURELY_USED ? MAP_POPULATE : 0;
    mapped += populate ? size : 0;
    void *arena =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | populate, -1, 0);
    return arena == MAP_FAILED ? NULL : arena;
}

static void free_arena(void *Py_UNUSED(context), void *arena, size_t size) { munmap(arena, size); }

/* Maps pages ahead of their first use. Linux before 5.14 refuses, and then they fault as usual. */
static void map_pages(char *start, size_t size) {
#ifdef MADV_POPULATE_WRITE
    size_t offset = (uintptr_t)start % (size_t)getpagesize();
    madvise(start - offset, size + offset, MADV_POPULATE_WRITE);
#endif
}

/* Start-up also touches the start of the heap and our data segment, where a static libpython keeps
 * its types and its frozen code. Mapping each in one call is faster than a fault for each page. */
static void map_other_memory(void) {
    enum { SURELY_USED = 640 << 10 };
    extern char data_start[], edata[];
    map_pages(data_start, (uintptr_t)edata - (uintptr_t)data_start);
    char *heap = malloc(SURELY_USED);
    map_pages(heap, heap ? SURELY_USED : 0);
    free(heap);
}

/* Before Python 3.11, the table also holds importlib, so ours must extend it. */
static void add_frozen_modules(void) {
    size_t known = 0;
    while (PyImport_FrozenModules && PyImport_FrozenModules[known].name)
        known++;
    struct _frozen *table = NEW(struct _frozen, known + FROZEN_MODULE_COUNT + 1);
    for (size_t i = 0; i < known; i++)
        table[i] = PyImport_FrozenModules[i];
    for (size_t i = 0; i < FROZEN_MODULE_COUNT; i++) {
        const FrozenModule *module = &FROZEN_MODULES[i];
        table[known + i] =
            frozen_entry(module->name, module->code, module->size, module->is_package);
    }
    PyImport_FrozenModules = table;
}

/* PYTHONPATH, PYTHONHASHSEED and the like mean what they mean to python. The locale, the signals
 * and the crash reports stay ours. */
static PyStatus initialize(const char *executable, const char *program) {
    /* PYTHONHOME would load another installation's standard library, also in child processes. */
    unsetenv("PYTHONHOME");
    /* Workers must agree on hash() and on the order of a set, and so must their children. */
    const char *seed = getenv("PYTHONHASHSEED");
    setenv("PYTHONHASHSEED", "0", !seed || !*seed);
    PyPreConfig preconfig;
    PyPreConfig_InitPythonConfig(&preconfig);
    preconfig.configure_locale = 0;
    preconfig.utf8_mode = 1;
#ifdef __SANITIZE_ADDRESS__
    preconfig.allocator = PYMEM_ALLOCATOR_MALLOC_DEBUG; /* Python's pools would hide faults. */
#endif
    PyStatus status = Py_PreInitialize(&preconfig);
    if (PyStatus_Exception(status))
        return status;
    audit_files_if_guarded();
    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    config.parse_argv = config.configure_c_stdio = config.pathconfig_warnings = 0;
    config.install_signal_handlers = config.faulthandler = 0;
    /* The server could not see a developer's own packages, so a trial must not find them. */
    config.user_site_directory = 0;
    status = PyConfig_SetBytesString(&config, &config.executable, executable);
    if (!PyStatus_Exception(status))
        status = PyConfig_SetBytesArgv(&config, 1, (char *const *)&program);
    if (!PyStatus_Exception(status))
        status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    return status;
}

Status interpreter_start(const char *executable, const char *program,
                         PyObject *(*create_module)(void)) {
    map_other_memory();
    add_frozen_modules();
    PyObject_SetArenaAllocator(&(PyObjectArenaAllocator){NULL, allocate_arena, free_arena});
    PyImport_AppendInittab("_chudf", create_module);
    PyStatus status = initialize(executable, program);
    if (PyStatus_Exception(status))
        return FAIL(FAIL_USAGE,
                    "cannot start %s (%s); is its standard library installed and readable?",
                    executable, status.err_msg ? status.err_msg : "no reason given");
    python_children_adopt(executable);
    /* The collector now skips the objects that Python made so far, which shortens start and
     * exit. */
    Py_XDECREF(python_call("gc", "freeze", "()"));
    return OK;
}

static bool is_settled;

void interpreter_settle(void) {
    enum { ALLOCATIONS_PER_COLLECTION = 20000 };
    if (is_settled)
        return;
    is_settled = true;
    OWNED frozen = python_call("gc", "freeze", "()");
    OWNED raised =
        frozen ? python_call("gc", "set_threshold", "(i)", ALLOCATIONS_PER_COLLECTION) : NULL;
    if (!raised)
        PyErr_Clear();
}

void interpreter_collect(void) { PyGC_Collect(); }

static PyObject *abandon_threads(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing)) {
    threads_become_daemons();
    Py_RETURN_NONE;
}

static void limit_wait_for_threads(void) {
    static PyMethodDef definition = {"abandon_threads", abandon_threads, METH_NOARGS, NULL};
    OWNED abandon = PyCFunction_New(&definition, NULL);
    if (abandon)
        Py_XDECREF(python_call("chudf._function.threads", "limit_wait", "(O)", abandon));
    PyErr_Clear();
}

static const char SCRIPT[] = "chudf._function.script";

static bool is_imported(const char *name) {
    return PyDict_GetItemString(PyImport_GetModuleDict(), name) != NULL;
}

static bool exit_has_work(void) {
    if (is_settled || is_imported("threading") || !is_imported(SCRIPT))
        return true;
    OWNED answer = python_call(SCRIPT, "exit_has_work", "()");
    PyErr_Clear();
    return answer != Py_False;
}

static void flush_streams(void) {
    static const char *const STREAMS[] = {"stdout", "stderr", "__stdout__", "__stderr__"};
    for (size_t i = 0; i < COUNT_OF(STREAMS); i++) {
        PyObject *stream = PySys_GetObject(STREAMS[i]);
        Py_XDECREF(stream ? PyObject_CallMethod(stream, "flush", NULL) : NULL);
        PyErr_Clear();
    }
}

void interpreter_stop(void) {
    if (!Py_IsInitialized())
        return;
    PyErr_Clear();
    if (!exit_has_work()) {
        flush_streams();
        return;
    }
    if (is_settled)
        Py_XDECREF(python_call("gc", "unfreeze", "()"));
    PyErr_Clear();
    if (is_imported("threading"))
        limit_wait_for_threads();
    if (is_imported(SCRIPT))
        Py_XDECREF(python_call(SCRIPT, "order_for_exit", "()"));
    PyErr_Clear();
    Py_FinalizeEx();
}
