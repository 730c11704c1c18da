/** Accepts a server's control and data connections on one port. */
@NullMarked
package perftest.session.listen;

import org.jspecify.annotations.NullMarked;
