/** The versioned, length-bounded control protocol. */
@NullMarked
package perftest.control;

import org.jspecify.annotations.NullMarked;
