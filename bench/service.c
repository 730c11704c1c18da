/*
 * The baseline set by the kernel and OpenSSL: minimal polling loops over TCP, on CPUs 0 and 1.
 *
 *   service connect|requests|streams|tls CONNECTIONS REQUEST_BYTES REPLY_BYTES MILLISECONDS
 *
 * Prints requests, or messages received, per second. A stream writes 32 messages at a time.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { WINDOW = 32, EVENTS = 1024, RECEIVE_BYTES = 256 << 10 };

static enum { CONNECT, REQUESTS, STREAMS, TLS } mode;
static bool is_server;
static int connections, listener, poller, *sockets;
static long request_bytes, reply_bytes, *progress;
static char *send_buffer, receive_buffer[RECEIVE_BYTES];
static struct sockaddr_in address = {.sin_family = AF_INET};
static SSL *tls;

/* Requests that were answered, or the bytes of a stream that were received. */
static atomic_long *completed_count;

static long check_result(long result, const char *step) {
    if (result < 0 && errno != EAGAIN) {
        perror(step);
        exit(1);
    }
    return result < 0 ? 0 : result;
}

static void add_completed(long amount) {
    atomic_store_explicit(completed_count, atomic_load_explicit(completed_count, memory_order_relaxed) + amount, memory_order_relaxed);
}

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* An accepted socket inherits TCP_NODELAY from its listener. */
static int new_socket(void) {
    int descriptor = check_result(socket(AF_INET, SOCK_STREAM, 0), "socket");
    check_result(setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int) {1}, sizeof(int)), "TCP_NODELAY");
    return descriptor;
}

static int new_connection(void) {
    if (is_server) {
        int accepted;
        while ((accepted = check_result(accept(listener, NULL, NULL), "accept")) == 0) {}
        return accepted;
    }
    int connected = new_socket();
    check_result(connect(connected, (struct sockaddr *) &address, sizeof address), "connect");
    return connected;
}

static void send_all(int socket, long bytes) {
    for (long sent = 0; sent < bytes;) {
        sent += check_result(send(socket, send_buffer + sent, bytes - sent, MSG_DONTWAIT), "send");
    }
}

static long receive_bytes(int socket) {
    return check_result(recv(socket, receive_buffer, sizeof receive_buffer, MSG_DONTWAIT), "recv");
}

static void connect_once(void) {
    int socket = new_connection();
    if (is_server) {
        for (long received = 0; received < request_bytes; received += receive_bytes(socket)) {}
        send_all(socket, reply_bytes);
    } else {
        send_all(socket, request_bytes);
        for (long received; (received = recv(socket, receive_buffer, sizeof receive_buffer, MSG_DONTWAIT)) != 0; check_result(received, "recv")) {}
        add_completed(1);
    }
    close(socket);
}

static void handle_events(void) {
    struct epoll_event events[EVENTS];
    for (int i = 0, ready = check_result(epoll_wait(poller, events, EVENTS, 0), "epoll_wait"); i < ready; i++) {
        int index = events[i].data.u32;
        long received = receive_bytes(sockets[index]);
        if (mode == STREAMS) {
            add_completed(received);
        } else if ((progress[index] += received) == (is_server ? request_bytes : reply_bytes)) {
            progress[index] = 0;
            if (!is_server) {
                add_completed(1);
            }
            send_all(sockets[index], is_server ? reply_bytes : request_bytes);
        }
    }
}

static void stream_once(void) {
    static int i;
    i = (i + 1) % connections;
    long window = WINDOW * request_bytes;
    progress[i] += check_result(send(sockets[i], send_buffer + progress[i], window - progress[i], MSG_DONTWAIT), "send");
    progress[i] %= window;
}

/* The client does not check the certificate, which costs nothing after the handshake. */
static void start_tls(int socket) {
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256");
    SSL_CTX_set_read_ahead(context, 1);
    SSL_CTX_set_default_read_buffer_len(context, RECEIVE_BYTES);
    SSL_CTX_set_num_tickets(context, 0);
    if (is_server) {
        EVP_PKEY *key = EVP_EC_gen("P-256");
        X509 *certificate = X509_new();
        X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
        X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
        X509_set_pubkey(certificate, key);
        X509_sign(certificate, key, EVP_sha256());
        SSL_CTX_use_cert_and_key(context, certificate, key, NULL, 1);
    }
    tls = SSL_new(context);
    // The buffer lets the records of a message share their system calls.
    BIO *buffer = BIO_new(BIO_f_buffer());
    BIO_set_write_buffer_size(buffer, RECEIVE_BYTES);
    SSL_set_bio(tls, BIO_new_socket(socket, 0), BIO_push(buffer, BIO_new_socket(socket, 0)));
    if ((is_server ? SSL_accept(tls) : SSL_connect(tls)) != 1) {
        fputs("the handshake failed\n", stderr);
        exit(1);
    }
    fcntl(socket, F_SETFL, O_NONBLOCK);
}

static void set_up(void) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(is_server ? 0 : 1, &set);
    check_result(sched_setaffinity(0, sizeof set, &set), "pin");
    send_buffer = memset(malloc(WINDOW * request_bytes + reply_bytes), 1, WINDOW * request_bytes + reply_bytes);
    sockets = calloc(connections, sizeof *sockets);
    progress = calloc(connections, sizeof *progress);
    poller = check_result(epoll_create1(0), "epoll_create1");
    for (int i = 0; mode != CONNECT && i < connections; i++) {
        sockets[i] = new_connection();
        if (mode == TLS) {
            start_tls(sockets[i]);
        } else {
            check_result(epoll_ctl(poller, EPOLL_CTL_ADD, sockets[i], &(struct epoll_event) {EPOLLIN, {.u32 = i}}), "epoll_ctl");
        }
    }
    for (int i = 0; mode == REQUESTS && !is_server && i < connections; i++) {
        send_all(sockets[i], request_bytes);
    }
}

static void run_iteration(void) {
    if (mode == CONNECT) {
        connect_once();
    } else if (mode == TLS && is_server) {
        int received = SSL_read(tls, receive_buffer, sizeof receive_buffer);
        add_completed(received > 0 ? received : 0);
    } else if (mode == TLS) {
        while (SSL_write(tls, send_buffer, request_bytes) <= 0) {}
    } else if (mode == STREAMS && !is_server) {
        stream_once();
    } else {
        handle_events();
    }
}

static double measure_rate(double duration_s) {
    long before = atomic_load(completed_count);
    double start = now_seconds();
    while (now_seconds() - start < duration_s) {
        run_iteration();
    }
    return (atomic_load(completed_count) - before) / (now_seconds() - start) / (mode == STREAMS || mode == TLS ? request_bytes : 1);
}

int main(int argc, char **argv) {
    const char *modes[] = {"connect", "requests", "streams", "tls"};
    while (argc == 6 && mode <= TLS && strcmp(argv[1], modes[mode]) != 0) {
        mode++;
    }
    if (argc != 6 || mode > TLS || atoi(argv[2]) < 1 || atol(argv[3]) < 1) {
        fputs("usage: service connect|requests|streams|tls CONNECTIONS REQUEST_BYTES REPLY_BYTES MILLISECONDS\n", stderr);
        return 2;
    }
    connections = atoi(argv[2]);
    request_bytes = atol(argv[3]);
    reply_bytes = atol(argv[4]);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit) {files.rlim_max, files.rlim_max});
    completed_count = mmap(NULL, sizeof *completed_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    listener = new_socket();
    check_result(bind(listener, (struct sockaddr *) &address, sizeof address), "bind");
    check_result(getsockname(listener, (struct sockaddr *) &address, &(socklen_t) {sizeof address}), "getsockname");
    check_result(listen(listener, 4096), "listen");
    fcntl(listener, F_SETFL, O_NONBLOCK);
    pid_t server = check_result(fork(), "fork");
    is_server = server == 0;
    if (is_server) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    set_up();
    while (is_server) {
        run_iteration();
    }
    double duration_s = atof(argv[5]) / 1e3;
    measure_rate(duration_s / 2);
    printf("%f\n", measure_rate(duration_s));
    return kill(server, SIGKILL);
}
