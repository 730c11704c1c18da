/* Fault injection for the tests: fails one call that allocates a resource. Load it with LD_PRELOAD.
 *
 * FAIL_COUNTDOWN names a file that holds an int. Each intercepted call decrements it, and the call that reaches 0 fails.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Smaller allocations may be the JVM's own, and it aborts if one fails. */
enum { BUFFER_BYTES = 60000 };

static atomic_int *countdown;

void *__libc_malloc(size_t bytes);

__attribute__((constructor)) static void map_countdown(void) {
    int file = open(getenv("FAIL_COUNTDOWN"), O_RDWR);
    countdown = mmap(NULL, sizeof *countdown, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
}

/* Netty leaks a new io_uring if allocating its eventfd or iovec array fails, and offers no way to close it.
 * The descriptor limit check before a test prevents that, so those two calls are exempt. */
static __thread __attribute__((tls_model("initial-exec"))) int exempt_call_count;

static bool should_fail(void) {
    if (exempt_call_count > 0) {
        exempt_call_count--;
        return false;
    }
    if (countdown == NULL || *countdown <= 0 || atomic_fetch_sub(countdown, 1) != 1) {
        return false;
    }
    errno = EMFILE;
    return true;
}

/* No call here has more than six arguments, and each fits a register, so one signature covers them all. */
#define INTERCEPT(name, condition, failure)                                     \
    long intercepted_##name(long, long, long, long, long, long) __asm__(#name); \
    long intercepted_##name(long a, long b, long c, long d, long e, long f) {   \
        long (*real)(long, long, long, long, long, long) = dlsym(RTLD_NEXT, #name); \
        return (condition) && should_fail() ? (failure) : real(a, b, c, d, e, f);     \
    }

INTERCEPT(socket, true, -1)
INTERCEPT(setsockopt, true, -1)
INTERCEPT(bind, true, -1)
INTERCEPT(listen, true, -1)
INTERCEPT(connect, true, -1)
INTERCEPT(accept, true, -1)
INTERCEPT(dup, true, -1)
INTERCEPT(epoll_create1, true, -1)
INTERCEPT(eventfd, true, -1)
INTERCEPT(timerfd_create, true, -1)
INTERCEPT(pthread_create, true, EAGAIN)
INTERCEPT(open64, strstr((char *)a, "/shm/perftest-") != NULL, -1)
INTERCEPT(mmap64, (d & MAP_SHARED) != 0, -1)

long syscall(long number, ...) {
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    long values[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++) {
        values[i] = va_arg(arguments, long);
    }
    va_end(arguments);
    if (number == SYS_io_uring_setup) {
        if (should_fail()) {
            return -1;
        }
        exempt_call_count = 2;
    }
    return real(number, values[0], values[1], values[2], values[3], values[4], values[5]);
}

void *malloc(size_t bytes) {
    char thread[16] = "";
    if (bytes >= BUFFER_BYTES) {
        prctl(PR_GET_NAME, thread);
    }
    return strncmp(thread, "perftest-worker", 15) == 0 && should_fail() ? NULL : __libc_malloc(bytes);
}
