/** What a plug-in implements. No signature here names a third-party or an internal type. */
@NullMarked
package perftest.spi;

import org.jspecify.annotations.NullMarked;
