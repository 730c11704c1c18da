/** The client and the server. */
@NullMarked
package perftest.session;

import org.jspecify.annotations.NullMarked;
