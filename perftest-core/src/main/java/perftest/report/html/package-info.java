/** HTML reports. */
@NullMarked
package perftest.report.html;

import org.jspecify.annotations.NullMarked;
