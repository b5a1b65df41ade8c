#include "chudf/runtime/bundled.h"

#include "chudf/base/compiler.h"
#include "chudf/base/path.h"
#include "chudf/process/program.h"

#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <nss.h>
#endif

/* From the binary's folder, as chudf/_deploy/runtime.py lays them out. */
#define LOADER "../lib/ld.so"
#define ZONES "../share/zoneinfo"
#define PYTHON "python3"

static char *python;

/* OpenSSL's own default is that of the distribution where the bundle was made. */
static void find_certificates(void) {
    static const char *const FILES[] = {
        "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Alpine, Arch */
        "/etc/pki/tls/certs/ca-bundle.crt",                  /* Red Hat */
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora */
        "/etc/ssl/ca-bundle.pem",                            /* SUSE */
        "/etc/ssl/cert.pem",
    };
    for (size_t i = 0; i < COUNT_OF(FILES) && !getenv("SSL_CERT_FILE"); i++)
        if (access(FILES[i], R_OK) == 0)
            setenv("SSL_CERT_FILE", FILES[i], false);
    setenv("SSL_CERT_DIR", "/etc/ssl/certs", false);
    /* The host's configuration can name modules of another OpenSSL. */
    setenv("OPENSSL_CONF", "/dev/null", false);
}

/* The host's nsswitch.conf can name modules of another C library. */
static void use_own_name_services(void) {
#ifdef __GLIBC__
    static const char *const FROM_FILES[] = {"passwd", "group", "services", "protocols"};
    __nss_configure_lookup("hosts", "files dns");
    for (size_t i = 0; i < COUNT_OF(FROM_FILES); i++)
        __nss_configure_lookup(FROM_FILES[i], "files");
#endif
}

void bundled_prepare(void) {
    const char *binary = program_behind_loader();
    char *loader = binary ? path_beside(binary, LOADER) : NULL;
    if (loader && same_file(loader, PROGRAM_FILE)) {
        python = path_beside(binary, PYTHON);
        char *zones = path_beside(binary, ZONES);
        setenv("PYTHONTZPATH", zones, true);
        setenv("TZDIR", zones, true);
        free(zones);
        unsetenv("PYTHONPATH");
        unsetenv("PYTHONPYCACHEPREFIX");
        unsetenv("CHUDF_KERNELS");
        find_certificates();
        use_own_name_services();
    }
    free(loader);
}

const char *bundled_python(void) { return python; }
