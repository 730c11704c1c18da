/** Per-message code of the direct path. See {@link perftest.platform.jvm.SpecializingLoader}. */
@NullMarked
package perftest.transport.socket.hot;

import org.jspecify.annotations.NullMarked;
