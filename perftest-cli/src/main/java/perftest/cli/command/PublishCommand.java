package perftest.cli.command;

import com.beust.jcommander.Parameter;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import perftest.cli.console.ExitCode;
import perftest.cli.console.Terminal;
import perftest.io.HttpProxy;
import perftest.report.file.CodespeedClient;
import perftest.report.file.SavedRun;
import perftest.spec.InputException;
import perftest.text.Text;

/** {@code perftest publish}: sends a saved run to a Codespeed server. */
public final class PublishCommand extends Subcommand {
    @Parameter(
            order = 1,
            names = "--codespeed",
            placeholder = "URL",
            description = "the server, such as https://speed.example.org/")
    String url = "";

    @Parameter(order = 2, names = "--commit", placeholder = "ID", description = "the commit that was measured")
    String commit = "";

    @Parameter(order = 3, names = "--branch", placeholder = "NAME", description = "the commit's branch")
    String branch = "";

    @Parameter(order = 4, names = "--project", placeholder = "NAME", description = "the Codespeed project")
    String project = "";

    @Parameter(order = 5, names = "--executable", placeholder = "NAME", description = "the variant that was measured")
    String executable = "";

    @Parameter(
            order = 6,
            names = "--environment",
            placeholder = "NAME",
            description = "an environment that exists in Codespeed")
    String environment = "";

    @Parameter(
            order = 7,
            names = "--date",
            placeholder = "DATE",
            description = "the commit's date, as in '2027-01-31 14:00:00' (the run's start, in UTC)")
    @Nullable
    String date;

    private final Map<String, String> variables;

    /** @param variables the environment variables */
    public PublishCommand(Map<String, String> variables) {
        this.variables = variables;
    }

    @Override
    String getUsage() {
        return """
                Usage: perftest publish RUN.json --codespeed URL --commit C --branch B --project P --executable X --environment E
                Basic credentials come from CODESPEED_USER and CODESPEED_PASSWORD, and a proxy from https_proxy or http_proxy.
                """;
    }

    @Override
    ExitCode execute(List<String> operands, Terminal terminal) {
        if (operands.size() != 1 || url.isEmpty()) {
            throw createUsageError(operands.size() != 1 ? "expected one saved run" : "--codespeed is missing");
        }
        URI server = Arguments.parseValue("--codespeed", url, PublishCommand::parseServerUrl);
        SavedRun saved = readRun(operands.get(0), terminal);
        LocalDateTime commitDate = date == null
                ? LocalDateTime.ofInstant(saved.run().started(), ZoneOffset.UTC)
                : Arguments.parseValue("--date", date, PublishCommand::parseDate);
        CodespeedClient codespeed = new CodespeedClient(
                saved, new CodespeedClient.Labels(commit, branch, project, executable, environment, commitDate));
        String user = variables.getOrDefault("CODESPEED_USER", "");
        // Unless told otherwise, the JDK withholds a proxy's Basic credentials from an https tunnel.
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
        int sentCount = codespeed.post(
                server,
                user.isEmpty() ? "" : user + ":" + variables.getOrDefault("CODESPEED_PASSWORD", ""),
                HttpProxy.of(server, variables));
        long incompleteCount =
                saved.results().stream().filter(result -> !result.isComplete()).count();
        terminal.logMessage("sent " + sentCount + " values"
                + (incompleteCount == 0
                        ? ""
                        : "; " + incompleteCount + " failed, skipped or partial tests were omitted"));
        return ExitCode.OK;
    }

    private static URI parseServerUrl(String text) {
        try {
            URI uri = new URI(text);
            if (uri.getUserInfo() != null) {
                throw new InputException(
                        "put the credentials in CODESPEED_USER and CODESPEED_PASSWORD, not in the URL");
            } else if (uri.getHost() != null
                    && uri.getQuery() == null
                    && uri.getFragment() == null
                    && text.matches("(?i)https?:.*")) {
                return uri;
            }
            throw new InputException(Text.quote(text) + " is not an http or https URL without a query or fragment");
        } catch (URISyntaxException e) {
            throw new InputException("the value is not a URL: " + e.getReason());
        }
    }

    /** Accepts a date, and git's two ISO formats. A time with an offset is converted to UTC. */
    private static LocalDateTime parseDate(String text) {
        String iso = text.strip().replaceFirst(" ", "T").replaceFirst(" ?([+-]\\d\\d):?(\\d\\d)$", "$1:$2");
        try {
            if (iso.matches(".*T.*(Z|[+-]\\d\\d:\\d\\d)")) {
                return OffsetDateTime.parse(iso)
                        .withOffsetSameInstant(ZoneOffset.UTC)
                        .toLocalDateTime();
            }
            return iso.contains("T")
                    ? LocalDateTime.parse(iso)
                    : LocalDate.parse(iso).atStartOfDay();
        } catch (DateTimeParseException e) {
            throw new InputException(Text.quote(text) + " is not a date such as '2027-01-31 14:00:00'");
        }
    }
}
