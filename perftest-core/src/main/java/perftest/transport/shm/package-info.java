/** Shared memory: laying out, creating and mapping segments. */
@NullMarked
package perftest.transport.shm;

import org.jspecify.annotations.NullMarked;
