/** Presents a plug-in's message transport as a link, and contains its failures. */
@NullMarked
package perftest.transport.plugin;

import org.jspecify.annotations.NullMarked;
