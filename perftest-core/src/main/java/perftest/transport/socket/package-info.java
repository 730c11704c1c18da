/** TCP, UDP and Unix-domain sockets, and the direct path on them. */
@NullMarked
package perftest.transport.socket;

import org.jspecify.annotations.NullMarked;
