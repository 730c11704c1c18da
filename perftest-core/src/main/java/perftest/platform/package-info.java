/** The host: its description, addresses and limits. */
@NullMarked
package perftest.platform;

import org.jspecify.annotations.NullMarked;
