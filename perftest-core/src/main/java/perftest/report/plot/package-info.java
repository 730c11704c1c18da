/** The chart model that the HTML page and {@code --plot} share, and its SVG and terminal renderers. */
@NullMarked
package perftest.report.plot;

import org.jspecify.annotations.NullMarked;
