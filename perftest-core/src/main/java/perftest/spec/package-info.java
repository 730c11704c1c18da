/** One test's immutable, validated settings, and the words that describe them. */
@NullMarked
package perftest.spec;

import org.jspecify.annotations.NullMarked;
