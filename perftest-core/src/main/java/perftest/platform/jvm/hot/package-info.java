/** The constants of each specialized copy of the measured code. */
@NullMarked
package perftest.platform.jvm.hot;

import org.jspecify.annotations.NullMarked;
