/** Runs a plan over pairs of hosts: the coordinator, and the agent that it controls on each host. */
@NullMarked
package perftest.cluster;

import org.jspecify.annotations.NullMarked;
