package perftest.plan;

import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import perftest.option.Option;
import perftest.option.Settings;
import perftest.spec.Action;
import perftest.spec.ArrivalProcess;
import perftest.spec.DataLayout;
import perftest.spec.Failure;
import perftest.spec.IoPath;
import perftest.spec.LoadOptions;
import perftest.spec.MemoryType;
import perftest.spec.MessageShape;
import perftest.spec.Options;
import perftest.spec.SendReceive;
import perftest.spec.Side;
import perftest.spec.SkipException;
import perftest.spec.TrafficPattern;
import perftest.spi.MessageTransportProvider;
import perftest.text.Decimals;
import perftest.text.Names;
import perftest.text.Units;

/** Rejects the combinations of settings that cannot run on any machine. */
public final class Applicability {
    /** The header bytes of a datagram: the flow's prefix, the message header and the sequence number. */
    public static final int DATAGRAM_OVERHEAD = 24;

    public static final int MAX_DATAGRAM_BYTES = 65_507;

    /** With its headers, this fits the smallest MTU that IPv6 allows. */
    static final int SAFE_DATAGRAM_BYTES = 1200;

    /** Keeps the sum over all threads within a long. */
    private static final long MAX_ROTATED_BYTES = 1024 * Units.GIB;

    private static final long MAX_AUTOMATIC_PERIOD_NS = 30 * Units.SECOND_NS;

    private Applicability() {}

    /** Returns a possible cause of the loss of large datagrams, or empty if the flow's datagrams fit every MTU. */
    public static Optional<String> getMtuHint(FlowPlan flow) {
        return flow.sizes().maxMessageBytes() > SAFE_DATAGRAM_BYTES
                ? Optional.of("the path drops fragments, or packets larger than its MTU; try -s " + SAFE_DATAGRAM_BYTES)
                : Optional.empty();
    }

    /** @throws SkipException if the test is not applicable */
    public static void check(TestPlan testPlan) {
        List<FlowPlan> flows = testPlan.flows();
        Settings settings = testPlan.settings();
        if (testPlan.runsOnDevice()) {
            skipIf(
                    flows.size() > 1 || testPlan.getPrimaryFlow().initiator() != Side.CLIENT,
                    "the copy test does not support --direction or --load");
        }
        for (FlowPlan flow : flows) {
            try {
                skipIf(flow.isLoad() && flow.action() == Action.DEVICE_COPY, "the copy test cannot be a load");
                check(
                        flow,
                        flow.isLoad()
                                ? LoadOptions.inheritDefaults(settings, settings.get(Options.LOAD, settings))
                                : settings);
            } catch (SkipException e) {
                throw flow.isLoad() ? new SkipException("--load: " + e.getMessage()) : e;
            }
        }
        requireOneMessage(testPlan.getPrimaryFlow());
        skipIf(
                settings.has(Options.SOURCE_PORT)
                        && settings.get(Options.SOURCE_PORT, 1) + testPlan.getSocketCount() - 1 > Options.MAX_PORT,
                "--source-port leaves too few ports for " + testPlan.getSocketCount() + " connections");
        skipIf(
                testPlan.getThreadCount() > Options.MAX_THREADS,
                "the flows have " + testPlan.getThreadCount() + " threads in total, more than " + Options.MAX_THREADS);
    }

    /** A paced test must schedule a message within its duration, or it would overrun by up to one period. */
    private static void requireOneMessage(FlowPlan flow) {
        long limitNs = flow.duration().isAutomatic()
                ? MAX_AUTOMATIC_PERIOD_NS
                : flow.duration().durationNs();
        // In a flow that is timed to completion, each thread sends at least one message.
        double periodNs = flow.isPaced()
                ? flow.schedule().getMeanGapNs()
                        * (flow.keepsPathFull() && flow.schedule().arrivals().isEven() ? 1 : flow.threads())
                : 0;
        String unit = flow.schedule().arrivals().messagesPerBurst() > 1 ? "burst" : "message";
        if (periodNs > (double) limitNs) {
            throw new Failure(
                    "the rate allows a thread one " + unit + " in " + Decimals.formatSignificant(periodNs / 1e9, 3)
                            + " s, and the test lasts "
                            + (flow.duration().isAutomatic() ? "at most " : "") + Units.formatDuration(limitNs)
                            + "; raise the rate or --duration");
        }
    }

    /** Returns the first option in {@code settings} that requests an unsupported UCX feature. */
    public static Optional<Option<?>> findUnsupportedOption(Settings settings) {
        return Options.TABLE.all().stream()
                .filter(option -> option.group().effect() == Option.Effect.SKIPS && settings.has(option))
                .findFirst();
    }

    private static void check(FlowPlan flow, Settings settings) {
        Action action = flow.action();
        String test = Names.of(flow.test());
        findUnsupportedOption(settings).ifPresent(option -> {
            throw new SkipException(option.shortestSpelling() + " is not supported: " + option.help());
        });
        skipIf(
                flow.sizes().hasReplySize() && (flow.pattern() != TrafficPattern.PING_PONG || action.isOneSided()),
                "--reply-size needs a ping-pong of messages, which " + test + " is not");
        checkTransport(flow, settings);
        checkMemory(flow, settings);
        SendReceive<DataLayout> layouts = settings.get(Options.LAYOUT);
        skipIf(
                layouts != null && layouts.contains(DataLayout.SGL),
                "-D sgl is not supported: a list of separate remote writes; use -D iov to gather one message");
        checkConnections(flow, settings);
        if (action == Action.DEVICE_COPY || flow.transport().isDevice()) {
            checkDeviceCopy(flow);
            return;
        }
        skipIf(
                flow.buffers().memory().contains(MemoryType.PINNED),
                "-m pinned is memory of an OpenCL driver; it needs -x opencl");
        checkPacing(flow, settings);
        skipIf(
                action.isAtomic()
                        && (flow.sizes().request().segments().count() > 1
                                || (flow.sizes().request().size() != 4
                                        && flow.sizes().request().size() != 8)),
                "an atomic is one word of 4 or 8 bytes, not "
                        + flow.sizes().request().segments());
        checkShape(flow, flow.sizes().getSmallestRequest());
        checkShape(flow, flow.sizes().reply());
        skipIf(
                action == Action.PUT
                        && flow.pattern() == TrafficPattern.PING_PONG
                        && flow.sizes().getSmallestRequest().size() == 0,
                test + " polls the last byte of a message, so -s must be at least 1");
        skipIf(
                flow.getRotatedBytes() > MAX_ROTATED_BYTES,
                "the buffers of -u or --size-mix would exceed " + MAX_ROTATED_BYTES / Units.GIB + " GiB per thread");
        if (flow.isLossy()) {
            skipIf(
                    action != Action.TAG && action != Action.ACTIVE_MESSAGE,
                    test + " needs reliable delivery, which udp lacks");
            int maxPayloadBytes = MAX_DATAGRAM_BYTES - DATAGRAM_OVERHEAD;
            skipIf(
                    flow.sizes().maxMessageBytes() > maxPayloadBytes,
                    "a datagram holds at most " + maxPayloadBytes + " bytes after the " + DATAGRAM_OVERHEAD
                            + "-byte header, not " + flow.sizes().maxMessageBytes());
        }
    }

    private static void checkTransport(FlowPlan flow, Settings settings) {
        TransportType transport = flow.transport();
        String name = transport.name();
        if (!transport.loadError().isEmpty()) {
            throw new Failure("transport " + name + " is not available: " + transport.loadError());
        }
        skipIf(
                transport.provider() == null && !transport.isDevice(),
                name
                        + (name.startsWith(UcxEnvironment.LIST_PREFIX)
                                ? " allows none of perftest's transports"
                                : " is a transport of UCX")
                        + "; perftest has tcp, udp, uds, shm and opencl");
        for (String key : flow.transportOptions().keySet()) {
            skipIf(
                    !transport.optionNames().contains(key),
                    "transport " + name + " has no --transport-option " + key
                            + (transport.optionNames().isEmpty()
                                    ? ""
                                    : "; it has " + String.join(", ", new TreeSet<>(transport.optionNames()))));
        }
        if (transport.isPlugin()) {
            checkPlugin(flow, settings);
        }
    }

    private static void checkPlugin(FlowPlan flow, Settings settings) {
        String plugin = "plug-in transport " + flow.transportName();
        for (Option<?> option : List.of(
                Options.IO,
                Options.SEND_BUFFER,
                Options.RECEIVE_BUFFER,
                Options.CONGESTION,
                Options.NAGLE,
                Options.DSCP,
                Options.SOURCE_PORT,
                Options.DEVICE)) {
            skipIf(
                    settings.has(option),
                    option.shortestSpelling() + " configures perftest's own sockets, which " + plugin
                            + " does not use");
        }
        skipIf(flow.buffers().sendMethod() != null, "-D selects a send method, and " + plugin + " has only one");
        skipIf(
                flow.action() == Action.BYTES,
                Names.of(flow.test()) + " needs a byte stream, and " + plugin
                        + " carries messages; use tag_lat or tag_bw");
        int maxBytes = flow.transport().maxMessageBytes();
        skipIf(
                maxBytes < MessageTransportProvider.CONTROL_MESSAGE_BYTES,
                plugin + " has maxMessageBytes=" + maxBytes + ", and control messages need "
                        + MessageTransportProvider.CONTROL_MESSAGE_BYTES);
        int maxPayloadBytes = maxBytes - MessageTransportProvider.HEADER_BYTES;
        skipIf(
                flow.sizes().maxMessageBytes() > maxPayloadBytes,
                plugin + " carries at most " + maxPayloadBytes + " bytes after the "
                        + MessageTransportProvider.HEADER_BYTES + "-byte header, not "
                        + flow.sizes().maxMessageBytes());
    }

    private static void checkMemory(FlowPlan flow, Settings settings) {
        for (MemoryType type :
                List.of(flow.buffers().getMemory(true), flow.buffers().getMemory(false))) {
            if (type.isPlugin()) {
                skipIf(
                        MemoryType.isGpuType(type.name())
                                && MemoryRegistry.find(type).isEmpty(),
                        "the memory type " + settings.text(Options.MEMORY)
                                + " is accelerator memory; these tests run in host memory");
                MemoryRegistry.get(type);
                skipIf(
                        flow.action() == Action.DEVICE_COPY,
                        "the copy test takes -m host or pinned, not " + type.name());
                skipIf(flow.action().isAtomic(), "an atomic needs -m host or heap, not " + type.name());
            }
        }
        skipIf(
                flow.buffers().getMemory(false).isPlugin() && flow.semantics().readsInPlace(),
                "-r recv_data has no receive buffer for -m "
                        + flow.buffers().getMemory(false).name());
    }

    private static void checkConnections(FlowPlan flow, Settings settings) {
        boolean isByteStream = flow.transport().isSocket() && !flow.isLossy();
        boolean connects = flow.action() == Action.CONNECT;
        skipIf(flow.socket().tls() != null && !isByteStream, "--tls needs tcp or uds");
        skipIf(
                flow.socket().tls() != null && settings.get(Options.IO) == IoPath.DIRECT,
                "--tls is a handler of Netty's pipeline, which --io direct lacks");
        skipIf(
                flow.connections().count() < flow.threads(),
                flow.connections().count() + " connections are too few for " + flow.threads() + " threads");
        if (!flow.hasDataConnections()) {
            return;
        }
        String feature = connects ? "connect_lat" : "--connections";
        skipIf(!isByteStream, feature + " needs tcp or uds");
        skipIf(
                connects && flow.connections().count() > flow.threads(),
                "connect_lat has one connection at a time on each thread; raise -T");
        skipIf(
                connects && flow.initiator() != Side.CLIENT,
                "only the client connects, so connect_lat supports only --direction forward");
        skipIf(
                !connects && flow.action() != Action.TAG && flow.action() != Action.BYTES,
                "--connections is for tag_lat, tag_bw, stream_lat and stream_bw");
        skipIf(
                flow.sizes().request().segments().count() > 1
                        || flow.sizes().reply().segments().count() > 1
                        || flow.semantics().probesFirst()
                        || flow.buffers().sendMethod() != null,
                feature + " sends contiguous messages, so it does not support segments, -U or -D");
        skipIf(
                connects && (settings.has(Options.SOURCE_PORT) || settings.has(Options.RECEIVE_BUFFER)),
                "connect_lat cannot apply --source-port or --rcvbuf to its new connections");
    }

    private static void checkPacing(FlowPlan flow, Settings settings) {
        skipIf(
                !flow.isPaced()
                        && (settings.get(Options.ARRIVALS) == ArrivalProcess.POISSON
                                || settings.get(Options.BURST, 1) > 1),
                "--arrivals and --burst shape a schedule, so they need --rate or --bitrate");
        if (!settings.has(Options.BITRATE)) {
            return;
        }
        skipIf(
                flow.pattern() != TrafficPattern.STREAM || flow.test().pattern() != TrafficPattern.STREAM,
                "--bitrate paces a stream, which " + Names.of(flow.test()) + " is not; --rate paces requests");
        skipIf(settings.has(Options.RATE), "give --rate or --bitrate, not both");
        skipIf(flow.sizes().request().size() == 0, "--bitrate cannot pace empty messages; use --rate");
        if (flow.searchesRate()) {
            skipIf(!flow.isLossy(), "--bitrate max searches by loss, so it needs -x udp");
            skipIf(
                    !flow.name().isEmpty(),
                    "--bitrate max needs constant path conditions, so it supports only one direction and cannot be a load");
            skipIf(
                    settings.has(Options.ITERATIONS) || flow.duration().minWarmUpNs() > 0,
                    "--bitrate max tries each rate for --duration, and takes no -n or --warmup-time");
        }
    }

    private static void checkShape(FlowPlan flow, MessageShape shape) {
        skipIf(shape.size() == 0 && flow.action() == Action.BYTES, "a byte stream has no empty messages");
        skipIf(
                flow.semantics().headerBytes() > shape.messageBytes(),
                "the header of " + flow.semantics().headerBytes() + " bytes does not fit inside a message of "
                        + shape.size());
        skipIf(
                shape.stride() > 0 && shape.stride() < shape.segments().getMaxLength(),
                "segments of " + shape.segments().getMaxLength() + " bytes overlap at a stride of " + shape.stride());
    }

    private static void checkDeviceCopy(FlowPlan flow) {
        skipIf(!flow.transport().isDevice(), "the copy test needs -x opencl");
        skipIf(flow.action() != Action.DEVICE_COPY, "-x opencl runs only the copy test");
        skipIf(flow.sizes().request().size() == 0, "an OpenCL buffer cannot be empty");
        skipIf(
                flow.sizes().request().segments().count() > 1,
                "the copy test moves one contiguous buffer, not segments");
        skipIf(
                flow.buffers().memory().contains(MemoryType.HEAP),
                "the copy test takes -m host or pinned: a driver cannot pin the Java heap");
        skipIf(flow.threads() > 1, "the copy test has one thread and one queue; -O queues more at once");
        skipIf(flow.isPaced(), "the copy test is not paced");
        skipIf(
                flow.sizes().mix() != null || flow.buffers().count() > 1,
                "the copy test has one buffer of one size, so it does not support --size-mix or -u");
    }

    private static void skipIf(boolean condition, String reason) {
        if (condition) {
            throw new SkipException(reason);
        }
    }
}
