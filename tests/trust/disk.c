/* A disk that can lose power, fill up, fail and stall, for one process: load it with LD_PRELOAD.
 *
 * It watches the folder $DISK_DATA. While $DISK_SAFE holds a file named `full`, `failing` or
 * `stalled`, the disk is so. With one named `forgetful`, it keeps there what a power cut would spare:
 *   <inode>   what that file held when it was last synced
 *   names     the folder's listing when it was last synced
 * With $DISK_KILL_AT = n, the process is killed at its nth write or sync, and that write is torn.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char *in_safe(char *path, const char *name) {
    snprintf(path, PATH_MAX, "%s/%s", getenv("DISK_SAFE"), name);
    return path;
}

static int disk_is(const char *state) {
    char path[PATH_MAX];
    return access(in_safe(path, state), F_OK) == 0;
}

static int watched(int fd, char *path) {
    const char *data = getenv("DISK_DATA");
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t size = data ? readlink(link, path, PATH_MAX - 1) : -1;
    if (size < 0) return 0;
    path[size] = 0;
    return strncmp(path, data, strlen(data)) == 0;
}

static int time_to_die(void) {
    static long calls;
    const char *last = getenv("DISK_KILL_AT");
    return last && ++calls == atol(last);
}

/* A second link keeps the inode's number from going to another file. */
static void pin(const char *path, ino_t inode) {
    char name[64], pinned[PATH_MAX];
    snprintf(name, sizeof name, "%lu.pin", (unsigned long)inode);
    link(path, in_safe(pinned, name));
}

static void keep(int fd, const char *path) {
    char name[64] = "names", draft[PATH_MAX], kept[PATH_MAX], each[2 * PATH_MAX];
    struct stat status;
    fstat(fd, &status);
    int copy = open(in_safe(draft, "draft"), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (S_ISDIR(status.st_mode)) {
        DIR *folder = opendir(path);
        for (struct dirent *entry; (entry = readdir(folder));) {
            snprintf(each, sizeof each, "%s/%s", path, entry->d_name);
            if (stat(each, &status) || !S_ISREG(status.st_mode)) continue;
            pin(each, status.st_ino);
            dprintf(copy, "%lu %s\n", (unsigned long)status.st_ino, entry->d_name);
        }
        closedir(folder);
    } else {
        /* Through the same descriptor: closing another would drop SQLite's locks on the file. */
        off_t done = 0;
        while (sendfile(copy, fd, &done, 1 << 30) > 0) continue;
        pin(path, status.st_ino);
        snprintf(name, sizeof name, "%lu", (unsigned long)status.st_ino);
    }
    close(copy);
    rename(draft, in_safe(kept, name));
}

int fsync(int fd) {
    char path[PATH_MAX], note[PATH_MAX];
    if (!watched(fd, path)) return syscall(SYS_fsync, fd);
    if (time_to_die()) raise(SIGKILL);
    if (disk_is("stalled")) close(creat(in_safe(note, "waiting"), 0600));
    while (disk_is("stalled")) usleep(1000);
    if (disk_is("forgetful")) keep(fd, path);
    /* The worst kind of failure: it is reported, and the data got there all the same. */
    return disk_is("failing") ? (errno = EIO, -1) : 0;
}

int fdatasync(int fd) { return fsync(fd); }

/* Says whether a write may go ahead. */
static int room(int fd, const void *bytes, size_t size, off_t at) {
    char path[PATH_MAX];
    if (!watched(fd, path)) return 1;
    if (time_to_die()) {
        syscall(SYS_pwrite64, fd, bytes, size / 2, at < 0 ? lseek(fd, 0, SEEK_CUR) : at);
        raise(SIGKILL);
    }
    return disk_is("full") ? (errno = ENOSPC, 0) : 1;
}

ssize_t pwrite64(int fd, const void *bytes, size_t size, off64_t at) {
    return room(fd, bytes, size, at) ? syscall(SYS_pwrite64, fd, bytes, size, at) : -1;
}

ssize_t pwrite(int fd, const void *bytes, size_t size, off_t at) {
    return pwrite64(fd, bytes, size, at);
}

ssize_t write(int fd, const void *bytes, size_t size) {
    return room(fd, bytes, size, -1) ? syscall(SYS_write, fd, bytes, size) : -1;
}
