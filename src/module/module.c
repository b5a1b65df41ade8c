#include "chudf/module/module.h"

#include "chudf/base/limits.h"
#include "chudf/kernel/loader.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/text/zone.h"
#include "chudf/values/yql/lazy.h"

static PyMethodDef *const TABLES[] = {
    SYNTAX_FUNCTIONS, SPEC_FUNCTIONS,      CODE_FUNCTIONS,
    ARROW_FUNCTIONS,  SIGNATURE_FUNCTIONS, TEXT_FUNCTIONS,
};

static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT, .m_name = "_chudf", .m_size = -1};

PyObject *module_create(void) {
    zone_use_database(python_zone_offset);
    OWNED module = PyModule_Create(&definition);
    bool ready = module && exceptions_add(module) && type_class_add(module) &&
                 codec_class_add(module) && PyModule_AddType(module, &kernel_class) == 0 &&
                 lazy_classes_add(module) &&
                 PyModule_AddStringConstant(module, "VERSION", CHUDF_VERSION) == 0 &&
                 PyModule_AddIntConstant(module, "MAX_NESTING", MAX_NESTING) == 0;
    for (size_t i = 0; ready && i < COUNT_OF(TABLES); i++)
        ready = PyModule_AddFunctions(module, TABLES[i]) == 0;
    return ready ? disown(&module) : NULL;
}
