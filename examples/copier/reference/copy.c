#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void fail(const char *path) {
    perror(path);
    exit(1);
}

static void copy_file(const char *from, const char *to, mode_t mode) {
    char block[4096];
    ssize_t count;
    int source = open(from, O_RDONLY);
    if (source < 0) fail(from);
    int target = creat(to, 0600);
    if (target < 0) fail(to);
    while ((count = read(source, block, sizeof block)) > 0)
        if (write(target, block, count) != count) fail(to);
    if (count < 0) fail(from);
    if (fchmod(target, mode) < 0) fail(to);
    close(source);
    close(target);
}

static void copy_link(const char *from, const char *to) {
    char target[PATH_MAX] = "";
    if (readlink(from, target, sizeof target - 1) < 0) fail(from);
    if (symlink(target, to) < 0) fail(to);
}

static void copy(const char *from, const char *to) {
    struct stat file;
    if (lstat(from, &file) < 0) fail(from);
    if (S_ISLNK(file.st_mode)) {
        copy_link(from, to);
    } else if (!S_ISDIR(file.st_mode)) {
        copy_file(from, to, file.st_mode & 0777);
    } else {
        DIR *folder = opendir(from);
        if (!folder) fail(from);
        if (mkdir(to, 0777) < 0) fail(to);
        for (struct dirent *entry; (entry = readdir(folder));) {
            if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
            char source[PATH_MAX], target[PATH_MAX];
            snprintf(source, sizeof source, "%s/%s", from, entry->d_name);
            snprintf(target, sizeof target, "%s/%s", to, entry->d_name);
            copy(source, target);
        }
        closedir(folder);
    }
}

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: copy FROM TO\n", stderr);
        return 2;
    }
    copy(words[1], words[2]);
    return 0;
}
