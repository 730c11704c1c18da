/** Expands batch files and sweeps into tests, and resolves each test's options, transport and memory providers. */
@NullMarked
package perftest.plan;

import org.jspecify.annotations.NullMarked;
