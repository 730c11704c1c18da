/*
 * Emulates latency on kernels without netem: delays each packet between two existing tun devices.
 *
 *   delay TUN TUN MICROSECONDS
 *
 * Prints "ready" once it has attached to both devices, and exits after LIFETIME_S.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

/* SLOTS holds 750 ms of traffic at 1 Gbit/s, per direction. */
enum { SLOTS = 1 << 16, MTU = 1500, LIFETIME_S = 3600, TICK_US = 100, IDLE_US = 500000 };

static struct queue {
    unsigned long head, tail;
    struct packet {
        long due_us, length;
        char bytes[MTU];
    } packets[SLOTS];
} queues[2];

static long now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static int attach_tun(const char *name) {
    struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
    int tun = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
    snprintf(request.ifr_name, IFNAMSIZ, "%s", name);
    if (tun < 0 || ioctl(tun, TUNSETIFF, &request) < 0) {
        perror(name);
        exit(1);
    }
    return tun;
}

/* Enqueues received packets and forwards those that are due. Returns the microseconds until the next one is due. */
static long forward_packets(struct queue *queue, int from, int to, long delay_us) {
    while (queue->tail - queue->head < SLOTS) {
        struct packet *packet = &queue->packets[queue->tail % SLOTS];
        if ((packet->length = read(from, packet->bytes, MTU)) <= 0) {
            break;
        }
        packet->due_us = now_us() + delay_us;
        queue->tail++;
    }
    for (long now = now_us(); queue->head < queue->tail; queue->head++) {
        struct packet *packet = &queue->packets[queue->head % SLOTS];
        if (packet->due_us > now) {
            return packet->due_us - now;
        }
        /* A device that is down drops the packet, as a disconnected link would. */
        (void) !write(to, packet->bytes, packet->length);
    }
    return IDLE_US;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: delay TUN TUN MICROSECONDS\n", stderr);
        return 2;
    }
    struct pollfd tuns[] = {{attach_tun(argv[1]), POLLIN, 0}, {attach_tun(argv[2]), POLLIN, 0}};
    long delay_us = atol(argv[3]);
    alarm(LIFETIME_S);
    puts("ready");
    fclose(stdout);
    for (;;) {
        long forward = forward_packets(&queues[0], tuns[0].fd, tuns[1].fd, delay_us);
        long back = forward_packets(&queues[1], tuns[1].fd, tuns[0].fd, delay_us);
        long wait_us = forward < back ? forward : back;
        /* Under load, waking every TICK_US instead of per packet leaves the CPUs to the client and the server. */
        int loaded = wait_us < TICK_US;
        ppoll(tuns, loaded ? 0 : 2, &(struct timespec) {0, 1000 * (loaded ? TICK_US : wait_us)}, NULL);
    }
}
