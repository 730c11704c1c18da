/** The command line: parsing, launching servers, progress and exit codes. */
@NullMarked
package perftest.cli;

import org.jspecify.annotations.NullMarked;
