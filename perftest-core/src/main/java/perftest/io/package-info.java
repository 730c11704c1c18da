/** Output files, queues and HTTP proxies. */
@NullMarked
package perftest.io;

import org.jspecify.annotations.NullMarked;
