#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_WORDS 64

static void redirect(const char *name, int flags, int target) {
    int file = open(name, flags, 0666);
    if (file < 0) {
        perror(name);
        exit(1);
    }
    dup2(file, target);
    close(file);
}

/* Becomes the command, which ends at a null word. */
static void become(char **words) {
    int count = 0;
    for (char **word = words; *word; word++) {
        if (!strcmp(*word, ">") && word[1])
            redirect(*++word, O_WRONLY | O_CREAT | O_TRUNC, 1);
        else if (!strcmp(*word, "<") && word[1])
            redirect(*++word, O_RDONLY, 0);
        else
            words[count++] = *word;
    }
    words[count] = NULL;
    if (count == 0) exit(0);
    execvp(words[0], words);
    fprintf(stderr, "%s: not found\n", words[0]);
    exit(127);
}

static void run(char **words, int count, int in_background) {
    pid_t children[MAX_WORDS];
    int started = 0, input = 0;
    for (int first = 0, last; first < count; first = last + 1) {
        for (last = first; last < count && strcmp(words[last], "|"); last++) continue;
        words[last] = NULL;
        int ends[2] = {0, 1};
        if (last < count && pipe(ends) < 0) break;
        pid_t child = fork();
        if (child == 0) {
            if (!in_background) signal(SIGINT, SIG_DFL);
            dup2(input, 0);
            dup2(ends[1], 1);
            if (last < count) close(ends[0]);
            become(words + first);
        }
        if (child > 0) children[started++] = child;
        if (input != 0) close(input);
        if (last < count) close(ends[1]);
        input = ends[0];
    }
    while (!in_background && started > 0) waitpid(children[--started], NULL, 0);
}

int main(void) {
    char line[1024], *words[MAX_WORDS + 1];
    signal(SIGINT, SIG_IGN);
    for (;;) {
        printf("$ ");
        fflush(stdout);
        if (!fgets(line, sizeof line, stdin)) return 0;
        int count = 0;
        for (char *word = strtok(line, " \n"); word && count < MAX_WORDS; word = strtok(NULL, " \n")) words[count++] = word;
        if (count == 0) continue;
        if (!strcmp(words[0], "exit")) return 0;
        if (!strcmp(words[0], "cd")) {
            if (chdir(count > 1 ? words[1] : getenv("HOME")) < 0) perror("cd");
        } else if (!strcmp(words[0], "wait")) {
            while (wait(NULL) > 0) puts("done");
        } else {
            int in_background = !strcmp(words[count - 1], "&");
            run(words, count - in_background, in_background);
        }
    }
}
