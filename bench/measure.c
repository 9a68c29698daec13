/* Runs a command COUNT times, and prints its mean processor seconds, its mean elapsed seconds and
 * its peak memory in kilobytes. A run that passes LIMIT processor seconds is killed.
 *
 *     measure COUNT LIMIT COMMAND...
 *
 * Exits with 0, with 1 if a run failed, or with 2 if it was killed at the limit.
 * A child's peak memory counts its parent's, so Python cannot take these measures itself. */
#define _XOPEN_SOURCE 700

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

enum { SUCCEEDED, FAILED, OVER_LIMIT };

extern char **environ;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int run(char **command)
{
    pid_t child;
    int status;

    if (posix_spawn(&child, command[0], NULL, NULL, command, environ) != 0 ||
        waitpid(child, &status, 0) < 0)
        return FAILED;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return OVER_LIMIT;
    return status == 0 ? SUCCEEDED : FAILED;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("usage: measure COUNT LIMIT COMMAND...\n", stderr);
        return FAILED;
    }
    int count = atoi(argv[1]);
    rlim_t limit = (rlim_t)atoi(argv[2]);
    setrlimit(RLIMIT_CPU, &(struct rlimit){limit, limit + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    int outcome = SUCCEEDED, runs = 0;
    double start = now();
    do
        outcome = run(argv + 3);
    while (++runs < count && outcome == SUCCEEDED);
    double elapsed = now() - start;

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    double processor = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    printf("%.9f %.9f %ld\n", processor / runs, elapsed / runs, usage.ru_maxrss);
    return outcome;
}
