/** The parser of option words, which knows no option. */
@NullMarked
package perftest.option;

import org.jspecify.annotations.NullMarked;
