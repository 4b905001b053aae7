#include "save.h"
#include "input.h"
#include "replace.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

bool check_saved(const char *path, int cause) {
    struct stat info;
    bool read_only = cause == EACCES && stat(path, &info) == 0 &&
                     (!(info.st_mode & 0222) || access(path, W_OK) != 0);
    return !cause ||
           fail("cannot write %s: %s", path,
                read_only         ? "it is read-only"
                : cause == ESPIPE ? "it is not a regular file"
                : cause == EEXIST ? "another program made or changed it in the meantime"
                : cause == EBUSY  ? "it is a mount point, which cannot be replaced in one step; "
                                    "mount its folder instead"
                                  : strerror(cause));
}

/* An interrupt waits, so that it leaves no temporary file. Returns the mask to restore. */
static sigset_t block_signals(void) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

bool check_can_save(const char *path) {
    sigset_t before = block_signals();
    bb_replacement trial;
    int cause = bb_replacement_begin(path, &trial) ? 0 : errno;
    if (!cause) {
        bb_replacement_abandon(&trial);
    }
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return check_saved(path, cause);
}

/* A file system without locks must not stop a run, so only another's lock is a failure. */
static bool try_lock(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool hold_file(const char *path, bool wait, held_file *file) {
    *file = (held_file){.path = path, .lock = -1};
    if (!check_can_save(path)) {
        return false;
    }
    while ((file->lock = open(path, O_WRONLY | O_CLOEXEC)) >= 0) {
        if (!try_lock(file->lock)) {
            if (!wait) {
                return fail("cannot write %s: another run is writing it", path);
            }
            note("waiting for another run that is writing %s", path);
            while (flock(file->lock, LOCK_EX) != 0 && errno == EINTR) {
            }
        }
        /* The holder may have replaced the file, and let go of this one, since it was opened. */
        struct stat named;
        if (fstat(file->lock, &file->seen) != 0) {
            return check_saved(path, errno);
        }
        if (stat(path, &named) == 0 && is_same_file(&named, &file->seen)) {
            return true;
        }
        close(file->lock);
    }
    return errno == ENOENT || check_saved(path, errno);
}

void release_file(held_file *file) {
    if (file->lock >= 0) {
        close(file->lock);
    }
    file->lock = -1;
}

/* Locks bind only other runs, so a file that cp or mv has put in its place is looked for too. */
static bool commit_held(held_file *file, bb_replacement *r) {
    struct stat named;
    bool exists = stat(file->path, &named) == 0;
    if (exists && (file->lock < 0 || !is_unchanged(&named, &file->seen))) {
        errno = EEXIST;
        return false;
    }
    if (!try_lock(r->file) || !bb_replacement_commit(r, !exists)) {
        return false;
    }
    release_file(file);
    file->lock = r->file;
    fstat(file->lock, &file->seen);
    return true;
}

/* Returns errno, or 0. `held` may be NULL. */
static int replace(const char *path, held_file *held, file_writer *writer, const void *contents) {
    sigset_t before = block_signals();
    bb_replacement r;
    bool begun = bb_replacement_begin(path, &r);
    bool saved = begun && writer(r.file, contents) &&
                 (held ? commit_held(held, &r) : bb_replacement_commit(&r, false));
    int cause = saved ? 0 : errno;
    if (begun && !saved) {
        bb_replacement_abandon(&r);
    } else if (saved && !held) {
        close(r.file);
    }
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return cause;
}

typedef struct {
    const char *data;
    size_t size;
} bytes;

static bool write_bytes(int descriptor, const void *contents) {
    const bytes *all = contents;
    for (size_t done = 0; done < all->size;) {
        ssize_t count = write(descriptor, all->data + done, all->size - done);
        if (count < 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

bool write_text(int descriptor, const void *contents) {
    return write_bytes(descriptor, &(bytes){contents, strlen(contents)});
}

bool save_file(const char *path, const void *contents, size_t size) {
    return check_saved(path, replace(path, nullptr, write_bytes, &(bytes){contents, size}));
}

int try_save_held_file(held_file *file, file_writer *writer, const void *contents) {
    return replace(file->path, file, writer, contents);
}

bool save_held_file(held_file *file, file_writer *writer, const void *contents) {
    return check_saved(file->path, try_save_held_file(file, writer, contents));
}
