package perftest.transport.netty;

import io.netty.channel.Channel;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.FingerprintTrustManagerFactory;
import io.netty.util.ReferenceCountUtil;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.Side;
import perftest.spec.TlsProvider;
import perftest.text.Names;
import perftest.text.Units;
import perftest.transport.ConnectionContext;

/** One end's TLS 1.3 context for a flow. The client pins the certificate fingerprint sent over the control connection. */
public final class Tls implements AutoCloseable {
    private static final String PROTOCOL = "TLSv1.3";
    private static final String DIGEST = "SHA-256";

    /** BoringSSL ignores the list, and selects this cipher on a CPU with AES instructions. */
    private static final List<String> CIPHERS = List.of("TLS_AES_128_GCM_SHA256");

    /** The approximate time per handshake before the JIT has compiled the JDK's engine. */
    public static final long HANDSHAKE_NS = 10 * Units.MILLISECOND_NS;

    private static @Nullable Identity identity;

    private final SslContext context;
    private final TlsProvider provider;
    private final long handshakeTimeoutNs;
    private volatile String cipher = "";

    private record Identity(PrivateKey key, X509Certificate certificate) {}

    /** Both ends call this at the same step of their set-up. */
    public Tls(TlsProvider requested, ConnectionContext peer, int connectionCount) {
        provider = selectProvider(requested);
        handshakeTimeoutNs = peer.timeoutNs() + connectionCount * HANDSHAKE_NS;
        try {
            context = (peer.side() == Side.SERVER ? newServerBuilder(peer) : newClientBuilder(peer))
                    .sslProvider(provider == TlsProvider.JDK ? SslProvider.JDK : SslProvider.OPENSSL_REFCNT)
                    .protocols(PROTOCOL)
                    .ciphers(CIPHERS)
                    .build();
        } catch (SSLException | GeneralSecurityException e) {
            throw new Failure("cannot set up TLS", e);
        }
    }

    private static TlsProvider selectProvider(TlsProvider requested) {
        if (requested == TlsProvider.BORINGSSL && !OpenSsl.isAvailable()) {
            throw new Failure("--tls-provider boringssl is not available", OpenSsl.unavailabilityCause());
        }
        return requested != TlsProvider.JDK && OpenSsl.isAvailable() ? TlsProvider.BORINGSSL : TlsProvider.JDK;
    }

    private static SslContextBuilder newServerBuilder(ConnectionContext peer) throws GeneralSecurityException {
        Identity serverIdentity = identity();
        byte[] fingerprint = MessageDigest.getInstance(DIGEST).digest(serverIdentity.certificate.getEncoded());
        peer.send(IntStream.range(0, fingerprint.length)
                .mapToLong(index -> Byte.toUnsignedLong(fingerprint[index]))
                .toArray());
        // Netty passes the key through an in-memory key store. The default, PKCS12, runs PBKDF2 twice for each context.
        return SslContextBuilder.forServer(serverIdentity.key, serverIdentity.certificate)
                .keyStoreType("JKS");
    }

    private static SslContextBuilder newClientBuilder(ConnectionContext peer) {
        String fingerprint = LongStream.of(peer.receive())
                .mapToObj(value -> HexFormat.of().toHexDigits((byte) value))
                .collect(Collectors.joining());
        return SslContextBuilder.forClient()
                .endpointIdentificationAlgorithm(null)
                .trustManager(FingerprintTrustManagerFactory.builder(DIGEST)
                        .fingerprints(fingerprint)
                        .build());
    }

    // The replacement API needs Bouncy Castle, which would double the size of the dependencies.
    @SuppressWarnings("deprecation")
    private static synchronized Identity identity() throws GeneralSecurityException {
        if (identity == null) {
            io.netty.handler.ssl.util.SelfSignedCertificate generated =
                    io.netty.handler.ssl.util.SelfSignedCertificate.builder()
                            .fqdn("perftest")
                            .algorithm("EC")
                            .bits(256)
                            .build();
            generated.delete();
            identity = new Identity(generated.key(), generated.cert());
        }
        return identity;
    }

    /** Adds an engine without a peer address, which disables session resumption, so that each handshake is a full one. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void addTo(Channel channel) {
        SslHandler handler = context.newHandler(channel.alloc());
        handler.setHandshakeTimeout(handshakeTimeoutNs, TimeUnit.NANOSECONDS);
        if (cipher.isEmpty()) {
            handler.handshakeFuture().addListener(handshake -> {
                if (handshake.isSuccess()) {
                    cipher = handler.engine().getSession().getCipherSuite();
                }
            });
        }
        channel.pipeline().addFirst(handler);
    }

    /** Adds the cipher and the provider, once a handshake has completed. */
    public void describe(Map<String, String> facts) {
        if (!cipher.isEmpty()) {
            facts.put(Column.TLS.key(), cipher + " " + Names.of(provider));
        }
    }

    /** Open engines keep a reference to the context until they close. */
    @Override
    public void close() {
        ReferenceCountUtil.release(context);
    }
}
