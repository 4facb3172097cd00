/* A stand-in records how it was called. A few do a little more, so that what follows them works. */
#include "world/helper/helper.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void
record(const char *verb, const char *name, char **args)
{
    char *line = NULL;
    size_t length = 0;
    char folder[PATH_MAX];
    FILE *text = open_memstream(&line, &length);

    fprintf(text, "%s %s", verb, name);
    for (char **arg = args; arg != NULL && *arg != NULL; arg++)
        fprintf(text, LP_ARGUMENT_SEPARATOR "%s", *arg);
    if (args != NULL && getcwd(folder, sizeof folder) != NULL)
        fprintf(text, LP_ARGUMENT_SEPARATOR "in %s", folder);
    fclose(text);

    int fd = open(LP_RECORD_PATH, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (write(fd, line, length + 1) < 0)
        perror(name);
    close(fd);
    free(line);
}

/* Ends the program, as the real one would end, when the host of `url` can't be reached. */
static void
visit(const char *url)
{
    const char *start = strstr(url, "://") != NULL ? strstr(url, "://") + 3 : url;
    const char *at = memchr(start, '@', strcspn(start, "/"));

    start = at != NULL ? at + 1 : start;
    char *host = strndup(start, strcspn(start, ":/?#"));
    for (char *letter = host; *letter != '\0'; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (!lp_reach(host)) {
        fprintf(stderr, "could not connect to %s\n", host);
        exit(7);
    }
    record("reached", host, NULL);
    free(host);
}

static bool
is_flag_among(const char *arg, const char *letters)
{
    return arg[0] == '-' && arg[1] != '\0' && arg[1] != '-' &&
           strchr(letters, arg[strlen(arg) - 1]) != NULL;
}

/* Skips options; those that end in one of `with_value` take the next argument too. */
static char **
operands(char **args, const char *with_value)
{
    while (*args != NULL && **args == '-')
        args += is_flag_among(*args, with_value) && args[1] != NULL ? 2 : 1;
    return args;
}

static int
run_as_root(const char *name, char **args)
{
    char **command = operands(args, "ugCDhpRrTtU");

    record("called", name, args);
    while (*command != NULL && strchr(*command, '=') != NULL)
        putenv(*command++);
    if (*command == NULL)
        return 0;
    execvp(*command, command);
    return 127;
}

static int
download(const char *name, char **args)
{
    const char *output_flag = strcmp(name, "curl") == 0 ? "o" : "O";
    const char *url = *operands(args, "oOXHdFT");
    const char *file = NULL;

    for (char **arg = args; *arg != NULL; arg++) {
        url = strstr(*arg, "://") != NULL ? *arg : url;
        file = is_flag_among(*arg, output_flag) ? arg[1] : file;
    }
    if (url != NULL)
        visit(url);
    record("called", name, args);
    if (file != NULL && strcmp(file, "-") != 0 && freopen(file, "w", stdout) == NULL)
        return 23;
    puts("touch \"$HOME/installed\"");
    return 0;
}

static int
serve_git(const char *service)
{
    execlp("git", "git", strstr(service, "git-receive-pack") ? "receive-pack" : "upload-pack",
           LP_REMOTE_PATH, (char *)NULL);
    return 127;
}

static int
secure_shell(const char *name, char **args)
{
    char **host = operands(args, "oiplFJLR");

    if (*host != NULL)
        visit(*host);
    if (*host != NULL && host[1] != NULL && strncmp(host[1], "git-", 4) == 0)
        return serve_git(host[1]);
    record("called", name, args);
    return 0;
}

/* The "connect" capability of gitremote-helpers(7). */
static int
git_transport(const char *name, char **args)
{
    char line[256];

    (void)name;
    if (args[0] == NULL)
        return 1;
    visit(args[1] != NULL ? args[1] : args[0]);
    setvbuf(stdin, NULL, _IONBF, 0);
    while (fgets(line, sizeof line, stdin) != NULL && line[0] != '\n') {
        bool connecting = strncmp(line, "connect ", 8) == 0;

        fputs(connecting ? "\n" : "connect\n\n", stdout);
        fflush(stdout);
        if (connecting)
            return serve_git(line);
    }
    return 0;
}

int
lp_stand_in_main(const char *name, char **args)
{
    static const struct {
        const char *name;
        int (*run)(const char *name, char **args);
    } specials[] = {
        { "sudo", run_as_root },
        { "doas", run_as_root },
        { "curl", download },
        { "wget", download },
        { "ssh", secure_shell },
        { "git-remote-http", git_transport },
        { "git-remote-https", git_transport },
    };

    for (size_t i = 0; i < sizeof specials / sizeof *specials; i++)
        if (strcmp(name, specials[i].name) == 0)
            return specials[i].run(name, args);
    record("called", name, args);
    return 0;
}
