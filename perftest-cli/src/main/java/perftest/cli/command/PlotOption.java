package perftest.cli.command;

import com.beust.jcommander.Parameter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import perftest.cli.console.Terminal;
import perftest.io.TextOutput;
import perftest.report.Report;
import perftest.report.plot.PlotReport;
import perftest.report.table.BandwidthUnit;
import perftest.run.OutputFiles;
import perftest.spec.InputException;
import perftest.text.Text;

/** {@code --plot}, which a run and {@code report} share. */
final class PlotOption {
    private static final String TERMINAL = "-";

    @Parameter(
            order = 43,
            category = ResultFileOptions.CATEGORY,
            names = "--plot",
            placeholder = "FILE.svg",
            description = "draw the charts as a figure; - draws them below the table")
    private @Nullable String destination;

    static String parseDestination(String text) {
        if (!text.equals(TERMINAL) && !text.toLowerCase(Locale.ROOT).endsWith(".svg")) {
            throw new InputException(
                    Text.quote(text) + " is neither a file name that ends in .svg nor - for the terminal");
        }
        return text;
    }

    boolean writesFile() {
        return destination != null && !destination.equals(TERMINAL);
    }

    /**
     * Returns the report, which does nothing without the option. Call it once the other result files are open, and
     * close the report after the table.
     */
    Report createReport(
            ResultFileOptions resultFiles,
            OutputFiles files,
            Terminal terminal,
            BandwidthUnit unit,
            List<String> runNames,
            Consumer<String> onNothingToDraw) {
        if (destination == null) {
            return () -> {};
        } else if (writesFile()) {
            TextOutput output = Objects.requireNonNull(resultFiles.open("--plot", destination, files, terminal));
            return PlotReport.createSvg(output, unit, runNames, onNothingToDraw);
        } else if (resultFiles.usesStandardOutput()) {
            throw new InputException("--plot: a result file already uses standard output");
        }
        return PlotReport.createText(
                terminal.getStandardOutput(),
                () -> terminal.getWidth().orElse(Text.WIDTH),
                unit,
                runNames,
                onNothingToDraw);
    }
}
