/** CPU topology, affinity, quotas and scheduling. */
@NullMarked
package perftest.platform.cpu;

import org.jspecify.annotations.NullMarked;
