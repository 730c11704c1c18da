/** What was measured, as plain data, and its statistics. */
@NullMarked
package perftest.result;

import org.jspecify.annotations.NullMarked;
