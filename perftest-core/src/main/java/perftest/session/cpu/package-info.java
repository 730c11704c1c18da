/** Chooses the CPUs of a test, and detects when the host moves them. */
@NullMarked
package perftest.session.cpu;

import org.jspecify.annotations.NullMarked;
