package perftest.cli.command;

import com.beust.jcommander.IStringConverter;
import com.beust.jcommander.IStringConverterInstanceFactory;
import com.beust.jcommander.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import perftest.analysis.PairMatrix;
import perftest.cli.launch.Ssh;
import perftest.cluster.Pairing;
import perftest.report.table.BandwidthUnit;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.text.Bitrates;
import perftest.text.Names;
import perftest.text.Text;
import perftest.text.Units;

/** Selects the parser of an option's value. Options that are not listed use JCommander's default. */
final class OptionConverters implements IStringConverterInstanceFactory {
    @Override
    public @Nullable IStringConverter<?> getConverterInstance(Parameter parameter, Class<?> type, String spelling) {
        Function<String, ?> parser = switch (List.of(parameter.names()).getLast()) {
            case "--ssh" -> Ssh::requireDestination;
            case "--ranks" -> OptionConverters::parseRanks;
            case "--port" -> text -> Units.parseCount(text, 0, Options.MAX_PORT);

            case "--timeout" -> text -> parseDuration(text, 100 * Units.MILLISECOND_NS);
            case "--interval" -> text -> parseDuration(text, Units.MILLISECOND_NS);
            case "--shm-dir" -> OptionConverters::parseDirectory;
            case "--pairs" -> text -> Names.parse("pairing", text, Pairing.values());
            case "--units" -> text -> Names.parse("unit", text, BandwidthUnit.values());
            case "--max-clients" -> text -> Units.parseCount(text, 1, PairMatrix.MAX_HOSTS);
            case "--max-size" -> Units::parseSize;
            case "--max-threads" -> text -> Units.parseCount(text, 1, Options.MAX_THREADS);
            case "--max-connections" -> text -> Units.parseCount(text, 1, Options.MAX_CONNECTIONS);
            case "--max-bitrate", "--expect" -> Bitrates::parse;
            case "--max-duration" -> Units::parseDurationNs;
            case "--plot" -> PlotOption::parseDestination;
            case "--metric" -> Column::parseNumeric;
            default -> null;
        };
        return parser == null ? null : text -> Arguments.parseValue(spelling, text, parser);
    }

    private static long parseDuration(String text, long minNs) {
        long durationNs = Units.parseDurationNs(text);
        if (durationNs < minNs) {
            throw new InputException(Text.quote(text) + " is less than " + Units.formatDuration(minNs));
        }
        return durationNs;
    }

    private static String parseDirectory(String text) {
        if (!Files.isDirectory(Path.of(text))) {
            throw new InputException(Text.quote(text) + " is not a directory");
        }
        return Path.of(text).toAbsolutePath().toString();
    }

    /** The error mentions {@code -T} because iperf3's {@code -P} is the stream count. */
    private static int parseRanks(String text) {
        if (!text.equals("0") && !text.equals("1")) {
            throw new InputException(Text.quote(text) + " is neither 0 nor 1; -T sets the threads");
        }
        return Integer.parseInt(text);
    }
}
