/** Turns measurements into results: bottlenecks, warnings, outliers and the regression gate. */
@NullMarked
package perftest.analysis;

import org.jspecify.annotations.NullMarked;
