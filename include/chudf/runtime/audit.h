#pragma once

/* Tells base/privileges.h of each file that Python is about to read, from its very start. Python
 * must be pre-initialized. An unguarded process gets no hook, and pays nothing. */
void audit_files_if_guarded(void);
