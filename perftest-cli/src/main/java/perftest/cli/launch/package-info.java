/** Child processes, ssh and ranks. */
@NullMarked
package perftest.cli.launch;

import org.jspecify.annotations.NullMarked;
