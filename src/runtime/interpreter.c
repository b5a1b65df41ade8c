#include "chudf/runtime/interpreter.h"

#include "chudf/base/memory.h"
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

/* Isolated, because PYTHONHOME or PATH in the server's environment could load the standard
 * library of another installation. */
static PyStatus initialize(const char *executable, const char *program) {
    PyPreConfig preconfig;
    PyPreConfig_InitIsolatedConfig(&preconfig);
    preconfig.utf8_mode = 1;
#ifdef __SANITIZE_ADDRESS__
    preconfig.allocator = PYMEM_ALLOCATOR_MALLOC_DEBUG; /* Python's pools would hide faults. */
#endif
    PyStatus status = Py_PreInitialize(&preconfig);
    if (PyStatus_Exception(status))
        return status;
    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    status = PyConfig_SetBytesString(&config, &config.executable, executable);
    if (!PyStatus_Exception(status))
        status = PyConfig_SetBytesArgv(&config, 1, (char *const *)&program);
    if (!PyStatus_Exception(status))
        status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    return status;
}

/* Isolation ignores PYTHONPATH, which scripts that move to chudf rely on. */
static Status add_python_path(void) {
    const char *at = getenv("PYTHONPATH");
    for (Py_ssize_t position = 0; at && *at; at += *at == ':') {
        size_t size = strcspn(at, ":");
        OWNED folder = PyUnicode_DecodeFSDefaultAndSize(at, (Py_ssize_t)size);
        if (!folder || (size && PyList_Insert(PySys_GetObject("path"), position++, folder) < 0))
            return FAIL(FAIL_USAGE, "cannot use PYTHONPATH");
        at += size;
    }
    return OK;
}

static PyObject *first_modules;

Status interpreter_start(const char *executable, const char *program,
                         PyObject *(*create_module)(void)) {
    add_frozen_modules();
    PyObject_SetArenaAllocator(&(PyObjectArenaAllocator){NULL, allocate_arena, free_arena});
    PyImport_AppendInittab("_chudf", create_module);
    PyStatus status = initialize(executable, program);
    if (PyStatus_Exception(status))
        return FAIL(FAIL_USAGE,
                    "cannot start %s (%s); is its standard library installed and readable?",
                    executable, status.err_msg ? status.err_msg : "no reason given");
    /* Sparing the collector Python's own objects shortens both the start and the exit. */
    Py_XDECREF(python_call("gc", "freeze", "()"));
    first_modules = PyDict_Copy(PyImport_GetModuleDict());
    return add_python_path();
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

/* The user's file, if it has imported nothing that Python had not. Then no atexit handler, thread
 * or library has anything to finish. */
static PyObject *only_user_module(void) {
    PyObject *name, *module, *found = NULL;
    if (!first_modules || PyDict_GetItemString(first_modules, "atexit") ||
        PyDict_GetItemString(first_modules, "threading"))
        return NULL;
    for (Py_ssize_t position = 0;
         PyDict_Next(PyImport_GetModuleDict(), &position, &name, &module);) {
        const char *text = PyUnicode_Check(name) ? PyUnicode_AsUTF8(name) : NULL;
        if (!text || !PyModule_Check(module))
            return NULL;
        bool is_ours = strncmp(text, "chudf.", strlen("chudf.")) == 0 ||
                       strcmp(text, "chudf") == 0 || strcmp(text, "_chudf") == 0 ||
                       strcmp(text, "gc") == 0 || strcmp(text, "faulthandler") == 0;
        if (is_ours || PyDict_GetItem(first_modules, name))
            continue;
        if (found || !PyDict_GetItemString(PyModule_GetDict(module), "__file__"))
            return NULL;
        found = module;
    }
    return found;
}

/* Closes the module's files, and spares a short run the rest of Python's finalisation. */
static void finish_only(PyObject *module) {
    PyDict_Clear(PyModule_GetDict(module));
    PyGC_Collect();
    static const char *const STREAMS[] = {"stdout", "stderr", "__stdout__", "__stderr__"};
    for (size_t i = 0; i < COUNT_OF(STREAMS); i++) {
        PyObject *stream = PySys_GetObject(STREAMS[i]);
        Py_XDECREF(stream ? PyObject_CallMethod(stream, "flush", NULL) : NULL);
        PyErr_Clear();
    }
}

static PyObject *abandon_threads(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing)) {
    threads_become_daemons();
    Py_RETURN_NONE;
}

static void stop_waiting_for_threads(void) {
    static PyMethodDef definition = {"abandon_threads", abandon_threads, METH_NOARGS, NULL};
    OWNED abandon = PyCFunction_New(&definition, NULL);
    if (abandon)
        Py_XDECREF(
            python_call("chudf._function.threads", "stop_waiting_for_threads", "(O)", abandon));
}

void interpreter_stop(void) {
    if (!Py_IsInitialized())
        return;
    PyErr_Clear();
    PyObject *module = is_settled ? NULL : only_user_module();
    if (module) {
        finish_only(module);
        return;
    }
    PyErr_Clear();
    if (PyDict_GetItemString(PyImport_GetModuleDict(), "threading"))
        stop_waiting_for_threads();
    PyErr_Clear();
    if (PyDict_GetItemString(PyImport_GetModuleDict(), "chudf._function.load"))
        Py_XDECREF(python_call("chudf._function.load", "order_modules_for_exit", "()"));
    /* The worker's references keep the function's globals alive, so their files would stay
     * unflushed. Python empties every module that outlives sys.modules, as this copy makes them. */
    PyDict_Copy(PyImport_GetModuleDict());
    if (is_settled)
        Py_XDECREF(python_call("gc", "unfreeze", "()"));
    PyErr_Clear();
    Py_FinalizeEx();
}
