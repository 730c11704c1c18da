/** Per-message code that all transports share. See {@link perftest.platform.jvm.SpecializingLoader}. */
@NullMarked
package perftest.transport.hot;

import org.jspecify.annotations.NullMarked;
