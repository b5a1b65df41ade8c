/* A packaged server's seccomp filter, which workers inherit, answers a system call that is not on
 * its list with SIGSYS. OpenBLAS makes one when NumPy is imported. */
#pragma once

/* From now on such a call fails with ENOSYS in every thread, as on a kernel that lacks it. The
 * filter refuses it all the same. It must be called again after exec. */
void seccomp_survive_refusals(void);
