/** Parsing and formatting of units, numbers and names. */
@NullMarked
package perftest.text;

import org.jspecify.annotations.NullMarked;
