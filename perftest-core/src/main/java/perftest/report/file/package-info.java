/** Machine-readable result files. */
@NullMarked
package perftest.report.file;

import org.jspecify.annotations.NullMarked;
