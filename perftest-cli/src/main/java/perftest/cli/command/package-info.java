/** The commands and their options. */
@NullMarked
package perftest.cli.command;

import org.jspecify.annotations.NullMarked;
