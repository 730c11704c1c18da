package perftest.spec;

/** The I/O path of a socket: system calls on its descriptor, or a Netty pipeline. */
public enum IoPath {
    DIRECT,
    EPOLL,
    IO_URING,
    NIO
}
