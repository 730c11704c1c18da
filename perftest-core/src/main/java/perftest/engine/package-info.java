/** Workers, rounds, warm-up and stalls. */
@NullMarked
package perftest.engine;

import org.jspecify.annotations.NullMarked;
