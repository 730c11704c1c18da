package perftest.spec;

import perftest.text.Names;
import perftest.text.Text;

/** The values of {@code -D}: a send method, or the shape of a buffer. */
public enum DataLayout {
    SHORT,
    SHORTIOV,
    BCOPY,
    ZCOPY,
    CONTIG,
    IOV,
    /** UCX's list of separate remote writes, which skips the test. */
    SGL;

    static SendReceive<DataLayout> parse(String text) {
        SendReceive<DataLayout> layouts = SendReceive.parse(text, name -> Names.parse("layout", name, values()));
        if (text.contains(",")
                && !(layouts.send().isShape() && layouts.receive().isShape())) {
            throw new InputException("only contig and iov can be paired, not " + Text.quote(text));
        }
        return layouts;
    }

    public boolean isShape() {
        return this == CONTIG || this == IOV || this == SGL;
    }
}
