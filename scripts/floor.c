/* The least that judging can cost: start the program, compare its output from a pipe byte by byte,
 * and wait for it. No limits, no scratch folder, no report.
 *
 *   floor cases PROGRAM FOLDER COUNT            FOLDER holds 1.in, 1.ans, 2.in and so on
 *   floor score SOLUTION SCORER COUNT           in/ holds 0001.txt and so on; outputs go to a file
 *   floor stress GENERATOR REFERENCE SOLUTION COUNT
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(int condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "floor: %s\n", what);
        exit(1);
    }
}

/* Starts argv with `input` as its standard input, and returns a pipe from its output. */
static int start(char **argv, int input) {
    int output[2];
    pid_t pid;
    posix_spawn_file_actions_t actions;
    require(pipe2(output, O_CLOEXEC) == 0, "no pipe");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, 0);
    posix_spawn_file_actions_adddup2(&actions, output[1], 1);
    require(posix_spawn(&pid, argv[0], &actions, NULL, argv, environ) == 0, "cannot start");
    posix_spawn_file_actions_destroy(&actions);
    close(output[1]);
    return output[0];
}

static void finish(int output) {
    int status;
    close(output);
    require(wait(&status) > 0 && status == 0, "a program failed");
}

static void judge(char *program, const char *folder, int number) {
    static char found[1 << 16], expected[1 << 16];
    char path[4096];
    snprintf(path, sizeof path, "%s/%d.in", folder, number);
    int input = open(path, O_RDONLY | O_CLOEXEC);
    snprintf(path, sizeof path, "%s/%d.ans", folder, number);
    int answer = open(path, O_RDONLY | O_CLOEXEC);
    int output = start((char *[]){program, NULL}, input);
    for (ssize_t count; (count = read(output, found, sizeof found)) > 0;) {
        require(read(answer, expected, count) == count, "too much output");
        for (ssize_t at = 0; at < count; at++) require(found[at] == expected[at], "wrong output");
    }
    require(read(answer, expected, 1) == 0, "too little output");
    finish(output);
    close(input);
    close(answer);
}

/* Replaces `text`, which is short, with what the program prints when it is given that. */
static void filter(char **argv, char text[static 256]) {
    int input[2];
    require(pipe2(input, O_CLOEXEC) == 0 && write(input[1], text, strlen(text)) >= 0, "no input");
    close(input[1]);
    int output = start(argv, input[0]);
    ssize_t length = 0;
    for (ssize_t count; (count = read(output, text + length, 255 - length)) > 0;) length += count;
    text[length] = '\0';
    finish(output);
    close(input[0]);
}

static void stress(char **programs, int number) {
    char seed[16], expected[256] = "", found[256];
    snprintf(seed, sizeof seed, "%d", number);
    filter((char *[]){programs[0], seed, "1", NULL}, expected);
    strcpy(found, expected);
    filter((char *[]){programs[1], NULL}, expected);
    filter((char *[]){programs[2], NULL}, found);
    require(strcmp(found, expected) == 0, "they disagree");
}

static void score(char *solution, char *scorer, int number) {
    char input_path[32], said[256] = "";
    snprintf(input_path, sizeof input_path, "in/%04d.txt", number);
    pid_t pid;
    int status;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, input_path, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, "output", O_WRONLY | O_CREAT | O_EXCL, 0600);
    require(posix_spawn(&pid, solution, &actions, NULL, (char *[]){solution, NULL}, environ) == 0,
            "cannot start");
    posix_spawn_file_actions_destroy(&actions);
    require(wait(&status) > 0 && status == 0, "the solution failed");
    int output = start((char *[]){scorer, input_path, "output", NULL}, 0);
    require(read(output, said, sizeof said - 1) > 0 && strstr(said, "Score = "), "no score");
    finish(output);
    unlink("output");
}

int main(int argc, char **argv) {
    int is_stress = argc == 6 && strcmp(argv[1], "stress") == 0;
    int is_scored = argc == 5 && strcmp(argv[1], "score") == 0;
    require(is_stress || is_scored || (argc == 5 && strcmp(argv[1], "cases") == 0), "bad arguments");
    for (int number = 1; number <= atoi(argv[argc - 1]); number++) {
        if (is_stress) {
            stress(argv + 2, number);
        } else if (is_scored) {
            score(argv[2], argv[3], number);
        } else {
            judge(argv[2], argv[3], number);
        }
    }
}
