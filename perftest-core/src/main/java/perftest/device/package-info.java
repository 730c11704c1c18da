/** The OpenCL copy test. */
@NullMarked
package perftest.device;

import org.jspecify.annotations.NullMarked;
