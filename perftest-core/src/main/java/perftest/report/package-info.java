/** Tables, result files, comparison and publishing. */
@NullMarked
package perftest.report;

import org.jspecify.annotations.NullMarked;
