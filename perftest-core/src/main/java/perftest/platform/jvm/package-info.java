/** The JIT compiler, the heap and specialized class loading. */
@NullMarked
package perftest.platform.jvm;

import org.jspecify.annotations.NullMarked;
