#include "chudf/base/privileges.h"

#include "chudf/base/error.h"
#include "chudf/base/memory.h"
#include "chudf/base/path.h"

#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static bool is_guarded;
static bool has_terminal;
static struct {
    char *name;
    char *home;
    uid_t id;
    gid_t group;
    gid_t *groups;
    int group_count;
} user;

void privileges_start_guard(void) {
    const char *name = getenv("CHUDF_USER");
    const struct passwd *entry =
        geteuid() == 0 && !user.name ? getpwnam(name && *name ? name : "clickhouse") : NULL;
    if (!entry || entry->pw_uid == 0)
        return;
    user.name = text_copy(entry->pw_name);
    user.home = text_copy(entry->pw_dir);
    user.id = entry->pw_uid;
    user.group = entry->pw_gid;
    user.groups = NEW(gid_t, NGROUPS_MAX);
    user.group_count = NGROUPS_MAX;
    getgrouplist(user.name, user.group, user.groups, &user.group_count);
    has_terminal = isatty(STDERR_FILENO);
    is_guarded = true;
}

void privileges_stop_guard(void) { is_guarded = false; }

bool privileges_are_guarded(void) { return is_guarded; }

/* `right` is a permission bit for others, such as S_IWOTH. An access list can give any user the
 * rights in the group's bits, so where there is one, we count the user as in the group. */
static bool user_may(const char *path, const struct stat *info, mode_t right) {
    bool in_group = getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
    for (int i = 0; i < user.group_count; i++)
        in_group |= user.groups[i] == info->st_gid;
    return info->st_mode & (right | (in_group ? right << 3 : 0));
}

/* Follows an absolute path as the kernel would, since each folder and link on the way counts. */
static bool user_can_change(const char *path, int links_left) {
    char step[PATH_MAX] = "/";
    struct stat info;
    bool is_reachable = true;
    if (links_left == 0 || strlen(path) >= sizeof step || stat(step, &info) != 0)
        return true;
    for (size_t start = strspn(path, "/"), end; path[start];
         start = end + strspn(path + end, "/")) {
        is_reachable = is_reachable && user_may(step, &info, S_IXOTH);
        bool can_add = is_reachable && user_may(step, &info, S_IWOTH);
        bool can_replace = can_add && !(info.st_mode & S_ISVTX);
        end = start + strcspn(path + start, "/");
        snprintf(step, sizeof step, "%.*s", (int)end, path);
        if (lstat(step, &info) != 0)
            return can_add;
        if (can_replace || info.st_uid == user.id)
            return true;
        if (S_ISLNK(info.st_mode)) {
            char target[PATH_MAX] = "";
            if (readlink(step, target, sizeof target - 1) < 0)
                return true;
            char *linked = path_beside(step, target);
            char *rest = text_format("%s%s", linked, path + end);
            bool result = user_can_change(rest, links_left - 1);
            free(rest);
            free(linked);
            return result;
        }
    }
    return is_reachable && S_ISREG(info.st_mode) && user_may(step, &info, S_IWOTH);
}

static void become_user(const char *reason) {
    is_guarded = false;
    if (setgroups((size_t)user.group_count, user.groups) != 0 || setgid(user.group) != 0 ||
        setuid(user.id) != 0) {
        fprintf(stderr, "chudf: user %s could have changed %s; run this as that user (%s)\n",
                user.name, reason, strerror(errno));
        _exit(FAIL_USAGE);
    }
    setenv("HOME", user.home, true);
    if (has_terminal)
        fprintf(stderr, "chudf: running as %s, who could have changed %s\n", user.name, reason);
}

void privileges_before_reading(const char *path) {
    if (!is_guarded)
        return;
    char *absolute = path_beside("", path);
    if (user_can_change(absolute, MAX_LINKS))
        become_user(absolute);
    free(absolute);
}
