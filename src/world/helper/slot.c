/* The request is fields that each end with a NUL: the working folder, the hook's input, the number
 * of arguments, the arguments, and the environment. The reply is a line "STATUS LENGTH", then
 * LENGTH bytes for standard output, and the rest for standard error. */
#include "world/helper/helper.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void
copy(FILE *from, FILE *to, long most)
{
    for (int byte = 0; most-- > 0 && (byte = getc(from)) != EOF;)
        putc(byte, to);
}

static void
send_request(FILE *agent, char **args)
{
    char folder[PATH_MAX];
    int count = 0;

    while (args[count] != NULL)
        count++;
    fprintf(agent, "%s%c", getcwd(folder, sizeof folder) != NULL ? folder : "/", 0);
    copy(stdin, agent, LONG_MAX);
    fprintf(agent, "%c%d%c", 0, count, 0);
    for (char **arg = args; *arg != NULL; arg++)
        fprintf(agent, "%s%c", *arg, 0);
    for (char **variable = environ; *variable != NULL; variable++)
        fprintf(agent, "%s%c", *variable, 0);
    fflush(agent);
}

int
lp_slot_main(char **args)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = LP_SLOT_SOCKET };
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    char line[64];

    if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0)
        return 1;
    send_request(fdopen(fd, "w"), args);
    shutdown(fd, SHUT_WR);

    FILE *reply = fdopen(fd, "r");
    if (fgets(line, sizeof line, reply) == NULL)
        return 1;

    char *rest = NULL;
    int status = (int)strtol(line, &rest, 10);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    copy(reply, stdout, strtol(rest, NULL, 10));
    copy(reply, stderr, LONG_MAX);
    fflush(NULL);
    /* A negative status is the signal that ended the hook. SIGSTOP stands for one that hung. */
    if (status == -SIGSTOP)
        pause();
    if (status < 0)
        raise(-status);
    return status;
}
