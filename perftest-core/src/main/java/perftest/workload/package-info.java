/** The interface of the measured loops, and their buffers, pacing and timing. */
@NullMarked
package perftest.workload;

import org.jspecify.annotations.NullMarked;
