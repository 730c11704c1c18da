package perftest.io;

import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import perftest.spec.InputException;

/**
 * The proxy from {@code http_proxy}, {@code https_proxy} and {@code no_proxy}, which the JDK ignores.
 *
 * @param credentials {@code user:password}, or empty
 */
public record HttpProxy(String host, int port, String credentials) {
    /** The default of curl. */
    private static final int DEFAULT_PORT = 1080;

    /** Returns the proxy for {@code target}, or empty for a direct connection. */
    public static Optional<HttpProxy> of(URI target, Map<String, String> environment) {
        String name = target.getScheme().toLowerCase(Locale.ROOT) + "_proxy";
        String value = getVariable(name, environment);
        if (value.isEmpty() || isExempt(target.getHost(), getVariable("no_proxy", environment))) {
            return Optional.empty();
        }
        try {
            URI proxy = new URI(value.contains("://") ? value : "http://" + value).parseServerAuthority();
            if (!proxy.getScheme().equalsIgnoreCase("http") || proxy.getHost() == null || proxy.getPort() > 65_535) {
                throw new URISyntaxException(value, "not an HTTP proxy");
            }
            return Optional.of(new HttpProxy(
                    proxy.getHost(),
                    proxy.getPort() < 0 ? DEFAULT_PORT : proxy.getPort(),
                    proxy.getUserInfo() == null ? "" : proxy.getUserInfo()));
        } catch (URISyntaxException e) {
            // Do not quote the value: it may contain a password.
            throw new InputException(name + " is not of the form http://[USER:PASSWORD@]HOST:PORT");
        }
    }

    /** As in curl, {@code HTTP_PROXY} is not read: a CGI request's header would set it. */
    private static String getVariable(String name, Map<String, String> environment) {
        String upperCaseValue =
                name.equals("http_proxy") ? "" : environment.getOrDefault(name.toUpperCase(Locale.ROOT), "");
        return environment.getOrDefault(name, upperCaseValue).strip();
    }

    private static boolean isExempt(String host, String noProxyList) {
        String dottedHost = "." + host.toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
        return Stream.of(noProxyList.toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .anyMatch(entry -> entry.equals("*") || dottedHost.endsWith("." + entry.replaceFirst("^\\*?\\.", "")));
    }

    public ProxySelector createSelector() {
        return ProxySelector.of(new InetSocketAddress(host, port));
    }
}
