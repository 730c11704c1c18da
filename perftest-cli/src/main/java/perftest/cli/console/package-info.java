/** The terminal and its signals. */
@NullMarked
package perftest.cli.console;

import org.jspecify.annotations.NullMarked;
