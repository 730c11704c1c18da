/** The measured loops and their operations. See {@link perftest.platform.jvm.SpecializingLoader}. */
@NullMarked
package perftest.workload.hot;

import org.jspecify.annotations.NullMarked;
