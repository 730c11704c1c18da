/** The interfaces of the built-in transports. A transport moves bytes, and never reads the system clock or prints. */
@NullMarked
package perftest.transport;

import org.jspecify.annotations.NullMarked;
