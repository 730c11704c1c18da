package perftest.report.plot;

import static perftest.report.plot.SvgStyle.FONT;
import static perftest.report.plot.SvgStyle.FOREGROUND;
import static perftest.report.plot.SvgStyle.LINE_HEIGHT;

import java.util.List;
import perftest.report.plot.AxisScale.Tick;

/** The rectangle that holds a chart's data, from y = 0 down to {@code height}, and its axes. */
record SvgFrame(double left, double width, double height) {
    /** The space to the right of a frame, for half of the last tick label. */
    static final double RIGHT_MARGIN = 24;

    private static final double TICK_LENGTH = 4;
    private static final double LABEL_GAP = 7;

    /** Returns the space that an axis needs for its title and {@code labels} to the left of a frame. */
    static double getLeftMargin(List<String> labels) {
        return LINE_HEIGHT + 6 + FONT.getMaxWidth(labels) + LABEL_GAP;
    }

    double getX(double position) {
        return left + position * width;
    }

    double getY(double position) {
        return (1 - position) * height;
    }

    void drawBorder(SvgElement parent) {
        parent.addRectangle(left, 0, width, height, "none")
                .set("stroke", FOREGROUND)
                .set("stroke-width", 0.8);
    }

    /** Draws the horizontal axis with its grid lines, and returns the y below its title. */
    double drawBottomAxis(SvgElement parent, AxisScale scale) {
        SvgElement axis = parent.addGroup("x-axis");
        for (Tick tick : scale.listTicks(width, label -> FONT.getWidth(label) + 6)) {
            double x = getX(tick.position());
            axis.addLine(x, height, x, height + getTickLength(tick), FOREGROUND).set("stroke-width", 0.8);
            if (!tick.label().isEmpty()) {
                axis.addLine(x, 0, x, height, SvgStyle.GRID).set("stroke-width", 0.8);
                axis.addText(x, height + TICK_LENGTH + LINE_HEIGHT / 2 + 1, "middle", tick.label());
            }
        }
        axis.addText(getX(0.5), height + 2 * LINE_HEIGHT, "middle", FONT.shorten(scale.getTitle(), width));
        return height + 2.5 * LINE_HEIGHT;
    }

    /** Draws the vertical axis with its grid lines. */
    void drawLeftAxis(SvgElement parent, List<Tick> ticks, String title) {
        SvgElement axis = parent.addGroup("y-axis");
        for (Tick tick : ticks) {
            double y = getY(tick.position());
            axis.addLine(left - getTickLength(tick), y, left, y, FOREGROUND).set("stroke-width", 0.8);
            if (!tick.label().isEmpty()) {
                axis.addLine(left, y, getX(1), y, SvgStyle.GRID).set("stroke-width", 0.8);
                axis.addText(left - LABEL_GAP, y, "end", tick.label());
            }
        }
        axis.addVerticalText(LINE_HEIGHT / 2, height / 2, "middle", title);
    }

    private static double getTickLength(Tick tick) {
        return tick.label().isEmpty() ? TICK_LENGTH * 0.6 : TICK_LENGTH;
    }
}
