/** The built-in memory providers. */
@NullMarked
package perftest.memory;

import org.jspecify.annotations.NullMarked;
