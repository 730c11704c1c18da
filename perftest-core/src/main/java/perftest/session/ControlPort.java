package perftest.session;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import perftest.platform.jvm.DaemonThreads;
import perftest.session.listen.Listener;
import perftest.spec.Failure;

/** A listening port that accepts only control connections, for a process that is not a {@link Server}. */
public final class ControlPort implements AutoCloseable {
    private final Listener listener;

    /** @param onControl receives each connection after its preamble, and must not block */
    public ControlPort(EndOptions options, int port, Consumer<SocketChannel> onControl) {
        InetSocketAddress address = options.getListenAddress(port);
        try {
            listener = options.listen(address, onControl);
        } catch (IOException | UnsupportedAddressTypeException e) {
            throw new Failure("cannot listen on port " + port, e);
        }
        DaemonThreads.start("perftest-acceptor", listener.getAcceptor()::run);
    }

    /** Connects to a control port, and returns the socket after the greeting. */
    public static SocketChannel connect(ClientOptions options, BooleanSupplier stopRequested) {
        return new ServerConnector(options).connectWithRetries(stopRequested, notice -> {});
    }

    public int getPort() {
        return listener.getAddress().getPort();
    }

    @Override
    public void close() {
        listener.close();
    }
}
