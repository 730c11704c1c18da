/* Preload into ucx_perftest for the equivalent of --fresh: each tagged message is rewritten before it is sent. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

/* The tests send contiguous bytes, so the count is the length. */
void *ucp_tag_send_nbx(void *endpoint, void *buffer, size_t count, uint64_t tag, const void *parameters) {
    static void *(*send)(void *, void *, size_t, uint64_t, const void *);
    static unsigned char fill_byte;
    if (!send) {
        send = dlsym(RTLD_NEXT, "ucp_tag_send_nbx");
    }
    return send(endpoint, memset(buffer, ++fill_byte, count), count, tag, parameters);
}
