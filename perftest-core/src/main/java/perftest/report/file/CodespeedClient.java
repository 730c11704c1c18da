package perftest.report.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ConnectException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import perftest.io.HttpProxy;
import perftest.measure.TrialSpread;
import perftest.result.Result;
import perftest.result.Trial;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.text.Text;

/** Posts a saved run to a Codespeed server's {@code /result/add/json/}. */
public final class CodespeedClient {
    private static final int HTTP_ACCEPTED = 202;
    /** Django rejects a form of more than 2.5 MB. */
    private static final int RESULTS_PER_POST = 1000;

    /** Codespeed stores the name and " trend down 99.9%" in a 64-character field, which most databases enforce. */
    private static final int MAX_BENCHMARK_NAME_LENGTH = 47;

    private static final int MAX_REPLY_LENGTH = 500;
    private static final int MAX_DESCRIPTION_LENGTH = 300;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final DateTimeFormatter DATE_FORMAT =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private final List<Map<String, @Nullable Object>> items = new ArrayList<>();

    /** The labels that identify a run in Codespeed. */
    public record Labels(
            String commit, String branch, String project, String executable, String environment, LocalDateTime date) {}

    /** @throws InputException if a label or a benchmark name exceeds Codespeed's length limit */
    public CodespeedClient(SavedRun saved, Labels labels) {
        Map<String, @Nullable Object> common = new LinkedHashMap<>();
        common.put("commitid", requireLength("--commit", labels.commit, 42));
        common.put("branch", requireLength("--branch", labels.branch, 32));
        common.put("project", requireLength("--project", labels.project, 30));
        common.put("executable", requireLength("--executable", labels.executable, 30));
        common.put("environment", requireLength("--environment", labels.environment, 100));
        common.put("result_date", DATE_FORMAT.format(labels.date));
        // Codespeed orders its timeline by revision_date, which defaults to the upload time.
        common.put("revision_date", DATE_FORMAT.format(labels.date));
        saved.byUniqueName().forEach((name, result) -> {
            if (result.isPartial()) {
                return;
            }
            for (Column metric : result.isLatency()
                    ? List.of(Column.MEAN_US, Column.P50_US, Column.P99_US)
                    : List.of(Column.BANDWIDTH_MIB_S, Column.RATE_MSG_S)) {
                if (result.has(metric)) {
                    items.add(createItem(common, name, result, metric));
                }
            }
            if (result.has(Column.REORDERED) && result.has(Column.LOST_PERCENT)) {
                items.add(createItem(common, name, result, Column.LOST_PERCENT));
            }
        });
        if (items.isEmpty()) {
            throw new Failure(saved.file() + " contains no measured result");
        }
    }

    private static Map<String, @Nullable Object> createItem(
            Map<String, @Nullable Object> common, String name, Result result, Column metric) {
        Map<String, @Nullable Object> item = new LinkedHashMap<>(common);
        item.put("benchmark", requireLength("the benchmark", name + " " + metric.key(), MAX_BENCHMARK_NAME_LENGTH));
        item.put("result_value", result.number(metric));
        item.put("units", metric.unit());
        item.put(
                "units_title",
                switch (metric) {
                    case BANDWIDTH_MIB_S -> "Bandwidth";
                    case RATE_MSG_S -> "Message rate";
                    case LOST_PERCENT -> "Loss";
                    default -> "Latency";
                });
        item.put("lessisbetter", !metric.higherIsBetter());
        String description = result.text(Column.TEST) + " over " + result.text(Column.TRANSPORT) + ", "
                + result.text(Column.SIZE) + " bytes";
        item.put("description", description.substring(0, Math.min(description.length(), MAX_DESCRIPTION_LENGTH)));
        double[] trials = Trial.getValues(result.trials(), metric);
        if (trials.length > 1 && !Double.isNaN(trials[0])) {
            TrialSpread spread = TrialSpread.of(trials);
            item.put("min", spread.min());
            item.put("max", spread.max());
            if (trials.length >= TrialSpread.MIN_COUNT_FOR_INTERVAL) {
                item.put("std_dev", spread.stddev());
            }
        }
        return item;
    }

    private static String requireLength(String label, String value, int maxLength) {
        if (value.isBlank() || Text.getWidth(value) > maxLength) {
            throw new InputException(label + " " + Text.quote(value) + " has " + Text.getWidth(value.strip())
                    + " characters; Codespeed accepts 1 to " + maxLength);
        }
        return value;
    }

    /**
     * Returns the number of values sent.
     *
     * @param credentials {@code user:password}, or empty
     */
    public int post(URI server, String credentials, Optional<HttpProxy> proxy) {
        URI target = URI.create(server.toString().replaceFirst("(/result/add/json)?/*$", "") + "/result/add/json/");
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(10))
                .proxy(proxy.map(HttpProxy::createSelector).orElseGet(ProxySelector::getDefault))
                .build();
        for (int sentCount = 0; sentCount < items.size(); sentCount += RESULTS_PER_POST) {
            String json =
                    JsonObject.write(items.subList(sentCount, Math.min(items.size(), sentCount + RESULTS_PER_POST)));
            HttpRequest.Builder request = HttpRequest.newBuilder(target)
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString("json=" + URLEncoder.encode(json, UTF_8)));
            if (!credentials.isEmpty()) {
                request.header("Authorization", encodeBasicAuth(credentials));
            }
            proxy.map(HttpProxy::credentials)
                    .filter(text -> !text.isEmpty())
                    .ifPresent(text -> request.header("Proxy-Authorization", encodeBasicAuth(text)));
            send(
                    client,
                    request.build(),
                    proxy.map(httpProxy -> " through the proxy " + httpProxy.host())
                                    .orElse("")
                            + (sentCount == 0 ? "" : " (after " + sentCount + " values were accepted)"));
        }
        return items.size();
    }

    private static String encodeBasicAuth(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    private static void send(HttpClient client, HttpRequest request, String errorContext) {
        try {
            HttpResponse<String> response = client.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                    .get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            if (response.statusCode() != HTTP_ACCEPTED) {
                String reply = response.headers()
                        .firstValue("Location")
                        .map(location -> "redirected to " + location)
                        .orElse(response.body().strip());
                throw new Failure("Codespeed answered " + response.statusCode() + errorContext + ": "
                        + Text.toPrintable(reply.substring(0, Math.min(reply.length(), MAX_REPLY_LENGTH))));
            }
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new Failure("cannot post to " + request.uri() + errorContext + ": "
                    + (cause instanceof ConnectException ? "connection failed" : Failure.describe(cause)));
        }
    }
}
