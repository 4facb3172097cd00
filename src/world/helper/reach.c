#include "world/helper/helper.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void
put_base64(FILE *to, const char *text, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (size_t i = 0; i < length; i += 3) {
        unsigned group = 0;

        for (size_t k = 0; k < 3; k++)
            group = group << 8 | (i + k < length ? (unsigned char)text[i + k] : 0);
        for (size_t k = 0; k < 4; k++)
            putc(i + k <= length ? digits[group >> (18 - 6 * k) & 63] : '=', to);
    }
}

bool
lp_reach(const char *host)
{
    const char *proxy = getenv("HTTP_PROXY");

    /* With no client running there is no sandbox, and nothing that could be in the way. */
    if (proxy == NULL || strstr(proxy, "://") == NULL)
        return true;

    const char *user = strstr(proxy, "://") + 3;
    const char *at = strrchr(user, '@');
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)strtol(strrchr(proxy, ':') + 1, NULL, 10)),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    /* The sandbox starts its bridge to the proxy just before the command, without waiting. */
    for (int tries = 0; connect(fd, (struct sockaddr *)&address, sizeof address) != 0; tries++)
        if (tries == 400 || usleep(5000) != 0)
            return false;

    FILE *request = fdopen(fd, "w");
    fprintf(request, "GET http://%s/ HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n", host, host);
    if (at != NULL) {
        fputs("Proxy-Authorization: Basic ", request);
        put_base64(request, user, at - user);
        fputs("\r\n", request);
    }
    fputs("\r\n", request);
    fflush(request);

    FILE *reply = fdopen(fd, "r");
    char line[1024];
    while (fgets(line, sizeof line, reply) != NULL)
        if (strstr(line, LP_HOST_GREETING) != NULL)
            return true;
    return false;
}
