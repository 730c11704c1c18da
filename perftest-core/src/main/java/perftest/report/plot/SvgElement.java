package perftest.report.plot;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import perftest.text.Decimals;
import perftest.text.Text;

/** An element of an SVG document. All text and attribute values are escaped when it is serialized. */
final class SvgElement {
    private static final String NAMESPACE = "http://www.w3.org/2000/svg";

    /** Besides the controls, XML forbids unpaired surrogates and these two code points. */
    private static final Pattern NON_XML_CHARACTERS = Pattern.compile("[\\p{Cs}\\x{FFFE}\\x{FFFF}]");

    private final String name;
    private final Map<String, String> attributes = new LinkedHashMap<>();
    private final List<SvgElement> children = new ArrayList<>();
    private String text = "";

    SvgElement(String name) {
        this.name = name;
    }

    static String formatNumber(double value) {
        return Decimals.formatPlain(Math.round(value * 100) / 100.0);
    }

    static String formatPoint(double x, double y) {
        return formatNumber(x) + "," + formatNumber(y);
    }

    SvgElement set(String attribute, String value) {
        attributes.put(attribute, value);
        return this;
    }

    SvgElement set(String attribute, double value) {
        return set(attribute, formatNumber(value));
    }

    SvgElement setText(String content) {
        text = NON_XML_CHARACTERS.matcher(Text.toPrintable(content)).replaceAll(" ");
        return this;
    }

    /** Appends a child and returns it, as do the other {@code add} methods. */
    SvgElement add(String childName) {
        SvgElement child = new SvgElement(childName);
        children.add(child);
        return child;
    }

    SvgElement addGroup(String className) {
        return add("g").set("class", className);
    }

    /**
     * @param y the vertical centre of the text
     * @param anchor start, middle or end
     */
    SvgElement addText(double x, double y, String anchor, String content) {
        // Many converters ignore dominant-baseline, so the baseline is offset here.
        return add("text")
                .set("x", x)
                .set("y", y + 0.35 * SvgStyle.FONT_SIZE)
                .set("text-anchor", anchor)
                .setText(content);
    }

    /** Adds text that reads upwards. */
    SvgElement addVerticalText(double x, double y, String anchor, String content) {
        return addText(x, y, anchor, content).set("transform", "rotate(-90 " + formatPoint(x, y) + ")");
    }

    SvgElement addLine(double x1, double y1, double x2, double y2, String color) {
        return addPath("M" + formatPoint(x1, y1) + "L" + formatPoint(x2, y2), color);
    }

    SvgElement addPath(String data, String color) {
        return add("path").set("d", data).set("fill", "none").set("stroke", color);
    }

    SvgElement addRectangle(double x, double y, double width, double height, String fill) {
        return add("rect")
                .set("x", x)
                .set("y", y)
                .set("width", width)
                .set("height", height)
                .set("fill", fill);
    }

    SvgElement translate(double x, double y) {
        return set("transform", "translate(" + formatPoint(x, y) + ")");
    }

    /** Returns the document whose root is this element. */
    String toDocument() {
        StringWriter document = new StringWriter();
        try {
            XMLStreamWriter writer = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(document);
            writer.writeStartDocument("UTF-8", "1.0");
            set("xmlns", NAMESPACE).write(writer);
            writer.writeEndDocument();
            writer.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException("cannot serialize the SVG document", e);
        }
        return document + "\n";
    }

    private void write(XMLStreamWriter writer) throws XMLStreamException {
        boolean isEmpty = text.isEmpty() && children.isEmpty();
        writer.writeCharacters("\n");
        if (isEmpty) {
            writer.writeEmptyElement(name);
        } else {
            writer.writeStartElement(name);
        }
        for (Map.Entry<String, String> attribute : attributes.entrySet()) {
            writer.writeAttribute(attribute.getKey(), attribute.getValue());
        }
        if (!isEmpty) {
            writer.writeCharacters(text);
            for (SvgElement child : children) {
                child.write(writer);
            }
            writer.writeEndElement();
        }
    }
}
