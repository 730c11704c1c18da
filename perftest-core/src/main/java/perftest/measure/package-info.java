/** Samples, metrics and statistics. */
@NullMarked
package perftest.measure;

import org.jspecify.annotations.NullMarked;
