/** Reports for the terminal. */
@NullMarked
package perftest.report.table;

import org.jspecify.annotations.NullMarked;
