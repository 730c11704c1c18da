/** Linux system calls and kernel counters. */
@NullMarked
package perftest.platform.linux;

import org.jspecify.annotations.NullMarked;
