/** Netty channels and TLS over connected sockets. */
@NullMarked
package perftest.transport.netty;

import org.jspecify.annotations.NullMarked;
