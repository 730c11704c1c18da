/** Per-message code of the Netty paths. See {@link perftest.platform.jvm.SpecializingLoader}. */
@NullMarked
package perftest.transport.netty.hot;

import org.jspecify.annotations.NullMarked;
