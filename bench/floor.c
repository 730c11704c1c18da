/*
 * The baseline set by the cache and the kernel: minimal loops with no framing or sampling, on CPUs 0 and 1.
 *
 *   floor line|tcp|nagle|uds|udp lat|bw BYTES WINDOW MILLISECONDS
 *
 * Prints messages per second. `line` ping-pongs one cache line and ignores lat|bw, BYTES and WINDOW. `nagle` is TCP
 * with Nagle's algorithm on. A window is sent in one system call, which for UDP needs segmentation offload.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { MAX_WINDOW = 1024, ITERATIONS_PER_CLOCK_READ = 64 };
enum { MIN_GATHER_BYTES = 2048, READ_AHEAD = 256 << 10, DATAGRAM_BUFFER = 16 << 20 };

static struct {
    _Alignas(128) atomic_long ping;
    _Alignas(128) atomic_long pong;
    _Alignas(128) atomic_long received;
} *shared;

static size_t bytes;
static char *send_buffer, *receive_buffer;

static long check_result(long result, const char *step) {
    if (result < 0 && errno != EAGAIN) {
        perror(step);
        exit(1);
    }
    return result < 0 ? 0 : result;
}

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static void init_process(int cpu) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    check_result(sched_setaffinity(0, sizeof set, &set), "pin");
    send_buffer = memset(aligned_alloc(4096, bytes + MAX_WINDOW * MIN_GATHER_BYTES), 1, bytes + MAX_WINDOW * MIN_GATHER_BYTES);
    receive_buffer = memset(aligned_alloc(4096, bytes + READ_AHEAD), 1, bytes + READ_AHEAD);
}

static struct sockaddr_in bind_on_loopback(int socket) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    check_result(bind(socket, (struct sockaddr *) &address, length), "bind");
    check_result(getsockname(socket, (struct sockaddr *) &address, &length), "getsockname");
    return address;
}

static void set_option(int socket, int level, int option, int value) {
    check_result(setsockopt(socket, level, option, &value, sizeof value), "setsockopt");
}

static void connect_pair(int type, bool nagle, int sockets[2]) {
    sockets[0] = check_result(socket(AF_INET, type, 0), "socket");
    sockets[1] = check_result(socket(AF_INET, type, 0), "socket");
    struct sockaddr_in addresses[] = {bind_on_loopback(sockets[0]), bind_on_loopback(sockets[1])};
    if (type == SOCK_STREAM) {
        for (int end = 0; end < 2; end++) {
            set_option(sockets[end], IPPROTO_TCP, TCP_NODELAY, !nagle);
        }
        check_result(listen(sockets[0], 1), "listen");
    } else {
        if (setsockopt(sockets[0], SOL_SOCKET, SO_RCVBUFFORCE, &(int) {DATAGRAM_BUFFER}, sizeof(int)) < 0) {
            set_option(sockets[0], SOL_SOCKET, SO_RCVBUF, DATAGRAM_BUFFER);
        }
        check_result(connect(sockets[0], (struct sockaddr *) &addresses[1], sizeof *addresses), "connect");
    }
    check_result(connect(sockets[1], (struct sockaddr *) &addresses[0], sizeof *addresses), "connect");
    if (type == SOCK_STREAM) {
        sockets[0] = check_result(accept(sockets[0], NULL, NULL), "accept");
    }
}

/* Messages under MIN_GATHER_BYTES are contiguous, because the kernel is slow to gather many small segments. */
static void send_window(int socket, int messages) {
    struct iovec vectors[MAX_WINDOW];
    size_t window = bytes < MIN_GATHER_BYTES ? 1 : messages, run = bytes * messages / window;
    for (size_t done = 0; done < window * run;) {
        size_t count = window - done / run, skipped = done % run;
        for (size_t i = 0; i < count; i++) {
            vectors[i] = (struct iovec) {send_buffer + (i == 0 ? skipped : 0), run - (i == 0 ? skipped : 0)};
        }
        done += check_result(count == 1 ? send(socket, vectors->iov_base, vectors->iov_len, MSG_DONTWAIT)
                                   : sendmsg(socket, &(struct msghdr) {.msg_iov = vectors, .msg_iovlen = count}, MSG_DONTWAIT),
                        "send");
    }
}

static void receive_one(int socket) {
    for (size_t done = 0; done < bytes;) {
        done += check_result(recv(socket, receive_buffer + done, bytes - done, MSG_DONTWAIT), "recv");
    }
}

/* Small messages are read many at a time, and each larger one fills receive_buffer. */
static _Noreturn void count_bytes(int socket) {
    for (long total = 0;;) {
        size_t done = total % bytes;
        total += check_result(bytes < READ_AHEAD / 8 ? recv(socket, receive_buffer, READ_AHEAD, MSG_DONTWAIT)
                                                : recv(socket, receive_buffer + done, bytes - done, MSG_DONTWAIT),
                         "recv");
        atomic_store_explicit(&shared->received, total, memory_order_relaxed);
    }
}

static _Noreturn void echo_messages(int socket) {
    for (long sequence = 1;; sequence++) {
        if (socket < 0) {
            while (atomic_load(&shared->ping) != sequence) {}
            atomic_store_explicit(&shared->pong, sequence, memory_order_release);
        } else {
            receive_one(socket);
            send_window(socket, 1);
        }
    }
}

/* Returns the number of messages received per second. */
static double measure_rate(int socket, bool replies, int window, double duration_s) {
    static long sequence;
    long before = replies ? 2 * sequence : atomic_load(&shared->received);
    double start = now_seconds();
    while (now_seconds() - start < duration_s) {
        for (int i = 0; i < (socket < 0 ? ITERATIONS_PER_CLOCK_READ : 1); i++) {
            sequence++;
            if (socket < 0) {
                atomic_store_explicit(&shared->ping, sequence, memory_order_release);
                while (atomic_load(&shared->pong) != sequence) {}
            } else if (send_window(socket, replies ? 1 : window), replies) {
                receive_one(socket);
            }
        }
    }
    return (replies ? 2 * sequence - before : (atomic_load(&shared->received) - before) / (double) bytes) / (now_seconds() - start);
}

int main(int argc, char **argv) {
    if (argc != 6 || atol(argv[3]) < 1 || atoi(argv[4]) < 1 || atoi(argv[4]) > MAX_WINDOW) {
        fputs("usage: floor line|tcp|nagle|uds|udp lat|bw BYTES WINDOW MILLISECONDS\n", stderr);
        return 2;
    }
    bool line = strcmp(argv[1], "line") == 0, replies = line || strcmp(argv[2], "lat") == 0;
    int sockets[2] = {-1, -1}, window = atoi(argv[4]);
    double duration_s = atof(argv[5]) / 1e3;
    bytes = atol(argv[3]);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool udp = strcmp(argv[1], "udp") == 0;
    if (strcmp(argv[1], "uds") == 0) {
        check_result(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), "socketpair");
    } else if (!line) {
        connect_pair(udp ? SOCK_DGRAM : SOCK_STREAM, strcmp(argv[1], "nagle") == 0, sockets);
    }
    if (udp && !replies && window > 1) {
        set_option(sockets[1], IPPROTO_UDP, UDP_SEGMENT, bytes);
        set_option(sockets[0], IPPROTO_UDP, UDP_GRO, 1);
    }
    pid_t server = check_result(fork(), "fork");
    init_process(server == 0 ? 0 : 1);
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        replies ? echo_messages(sockets[0]) : count_bytes(sockets[0]);
    }
    measure_rate(sockets[1], replies, window, duration_s / 10);
    printf("%f\n", measure_rate(sockets[1], replies, window, duration_s));
    return kill(server, SIGKILL);
}
