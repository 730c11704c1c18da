package perftest.plan;

import perftest.option.Option;
import perftest.option.Settings;
import perftest.spec.Action;
import perftest.spec.ArrivalProcess;
import perftest.spec.LatencyKind;
import perftest.spec.MessageShape;
import perftest.spec.Options;
import perftest.spec.Role;
import perftest.spec.Segments;
import perftest.spec.Side;
import perftest.spec.SizeMix;
import perftest.spec.SocketOptions;
import perftest.spec.TestType;
import perftest.spec.TlsProvider;
import perftest.spec.TrafficPattern;
import perftest.spec.TransportOptions;
import perftest.text.Units;

/** Resolves one flow's options and their defaults. {@link Applicability} decides whether the result can run. */
final class FlowPlanner {
    private static final Segments DEFAULT_SIZE = Segments.parse("8");
    private static final Segments PACED_SIZE = Segments.parse("" + Applicability.SAFE_DATAGRAM_BYTES);

    private static final int DEFAULT_AM_WINDOW = 127;
    /** Waking a receiver more often than this would slow its sender. */
    private static final double MAX_SLEEPING_RATE = 20_000;

    private final Settings settings;
    private final TransportType transport;
    private final TestType test;
    private final int window;
    private final int threads;
    private final SizeModel sizes;
    private final Schedule schedule;
    private final TrafficPattern pattern;

    FlowPlanner(Settings settings) {
        this.settings = settings;
        transport = TransportRegistry.resolve(settings);
        test = settings.get(Options.TEST, transport.isDevice() ? TestType.COPY : TestType.TAG_LAT);
        window = resolveWindow(Options.WINDOW, test.defaultWindow());
        threads = settings.get(Options.THREADS, 1);
        sizes = resolveSizes();
        schedule = resolveSchedule();
        boolean isPipelined = test.pattern() == TrafficPattern.REQUEST
                && window > 1
                && !isPaced()
                && test.action().fetches();
        pattern = isPipelined ? TrafficPattern.STREAM : test.pattern();
    }

    FlowPlan createPlan(String name, boolean isLoad, Side initiator) {
        // Polling would only take a CPU from the kernel, which timestamps each arrival.
        boolean sleepsByDefault = test.pattern() == TrafficPattern.STREAM
                && transport.isNetwork()
                && transport.isSocket()
                && isPaced()
                && schedule.rate() <= MAX_SLEEPING_RATE;
        return new FlowPlan(
                name,
                isLoad,
                settings.has(Options.LOAD),
                initiator,
                test,
                pattern,
                resolveLatencyKind(),
                window,
                threads,
                schedule,
                sizes,
                resolveConnections(),
                new BufferPlan(
                        MemoryRegistry.resolve(settings),
                        settings.get(Options.LAYOUT),
                        isSet(Options.VERIFY),
                        isSet(Options.FRESH),
                        resolveBufferCount()),
                resolveSemantics(),
                transport,
                TransportOptions.toMap(settings),
                resolveSocketOptions(),
                settings.get(Options.SLEEP, sleepsByDefault),
                resolveDuration(),
                new ReportPlan(
                        settings.get(Options.PERCENTILE, 50.0),
                        settings.has(Options.PERCENTILE),
                        isSet(Options.COUNTERS),
                        settings.all(Options.REQUIRE)));
    }

    private boolean isSet(Option<Boolean> flag) {
        return settings.get(flag, false);
    }

    private boolean isPaced() {
        return !(schedule instanceof Schedule.Unpaced);
    }

    /** As in UCX, a window of 0 selects the default. */
    private int resolveWindow(Option<Integer> option, int defaultWindow) {
        int value = settings.get(option, 0);
        return value == 0 ? defaultWindow : value;
    }

    /** An atomic is one word, so a size mix has no effect on it. */
    private SizeModel resolveSizes() {
        boolean isMixed = settings.overrides(Options.SIZE_MIX, Options.SIZE)
                && !test.action().isAtomic();
        SizeMix mix = isMixed ? settings.get(Options.SIZE_MIX) : null;
        MessageShape request = resolveShape(
                mix != null
                        ? Segments.of(mix.getMaxSize())
                        : settings.get(Options.SIZE, settings.has(Options.BITRATE) ? PACED_SIZE : DEFAULT_SIZE));
        Segments reply = settings.get(Options.REPLY_SIZE);
        if (mix != null) {
            return new SizeModel.Mixed(mix, request, reply == null ? request : resolveShape(reply), reply != null);
        }
        return reply == null
                ? new SizeModel.Symmetric(request)
                : new SizeModel.RequestReply(request, resolveShape(reply));
    }

    private int resolveBufferCount() {
        int count = test.action().isAtomic() ? 0 : settings.get(Options.BUFFERS, 0);
        return count == Options.AUTO_BUFFERS ? BufferPlan.getAutoCount(sizes.getMaxBufferBytes()) : count;
    }

    private MessageShape resolveShape(Segments segments) {
        boolean hasExtraHeader = test.action() == Action.ACTIVE_MESSAGE && test.isProtocolLayer();
        return new MessageShape(
                segments,
                segments.count() > 1 ? settings.get(Options.STRIDE, 0L) : 0,
                hasExtraHeader ? settings.get(Options.HEADER, 0L) : 0);
    }

    private Schedule resolveSchedule() {
        Double rate = settings.get(Options.RATE);
        Double bitrate = settings.get(Options.BITRATE);
        Arrivals arrivals =
                new Arrivals(settings.get(Options.ARRIVALS, ArrivalProcess.UNIFORM), settings.get(Options.BURST, 1));
        if (rate != null) {
            return new Schedule.FixedRate(rate, false, arrivals);
        } else if (bitrate == null) {
            return new Schedule.Unpaced();
        }
        return bitrate.isInfinite()
                ? new Schedule.MaxRate(settings.get(Options.MAX_LOSS, 0.1), arrivals)
                : new Schedule.FixedRate(
                        bitrate / Byte.SIZE / (sizes.request().size() == 0 ? 1 : sizes.getMeanSize(Role.INITIATOR)),
                        true,
                        arrivals);
    }

    private ConnectionMode resolveConnections() {
        int count = settings.get(Options.CONNECTIONS, threads);
        if (test.action() == Action.CONNECT) {
            return new ConnectionMode.PerRequest(count);
        }
        boolean isMultiplexed =
                settings.has(Options.CONNECTIONS) && (count > 1 || (isPaced() && pattern != TrafficPattern.STREAM));
        return isMultiplexed ? new ConnectionMode.Multiplexed(count) : new ConnectionMode.PerThread(count);
    }

    private LatencyKind resolveLatencyKind() {
        if (test.action() == Action.DEVICE_COPY) {
            return LatencyKind.DEVICE;
        } else if (pattern == TrafficPattern.STREAM) {
            return LatencyKind.SEND_OVERHEAD;
        }
        // --connections 1 is included, so that a sweep over connections has one kind.
        boolean isRequest = isPaced()
                || settings.has(Options.REPLY_SIZE)
                || settings.has(Options.CONNECTIONS)
                || test.action() == Action.CONNECT;
        return pattern == TrafficPattern.PING_PONG && !isRequest ? LatencyKind.HALF_RTT : LatencyKind.RTT;
    }

    private MessageSemantics resolveSemantics() {
        long defaultHeader = test.isProtocolLayer()
                ? 0
                : Math.min(
                        8,
                        Math.min(
                                sizes.getSmallestRequest().size(), sizes.reply().size()));
        int syncWindow = pattern == TrafficPattern.STREAM ? window : 1;
        return new MessageSemantics(
                test.action() == Action.ACTIVE_MESSAGE ? settings.get(Options.HEADER, defaultHeader) : 0,
                test == TestType.AM_BW
                        ? resolveWindow(Options.AM_WINDOW, DEFAULT_AM_WINDOW)
                        : test.action() == Action.TAG_SYNC ? syncWindow : 0,
                isSet(Options.UNEXPECTED),
                isSet(Options.WILDCARD),
                isSet(Options.IN_PLACE));
    }

    private SocketOptions resolveSocketOptions() {
        boolean usesTls = settings.get(Options.TLS, settings.has(Options.TLS_PROVIDER));
        return new SocketOptions(
                settings.get(Options.IO),
                settings.get(Options.SEND_BUFFER),
                settings.get(Options.RECEIVE_BUFFER),
                settings.get(Options.CONGESTION),
                isSet(Options.NAGLE),
                settings.get(Options.DSCP),
                settings.get(Options.SOURCE_PORT),
                usesTls ? settings.get(Options.TLS_PROVIDER, TlsProvider.AUTO) : null);
    }

    private TestDuration resolveDuration() {
        long iterations = settings.get(Options.ITERATIONS, 0L);
        Repetition repetition = resolveRepetition();
        long defaultNs = repetition instanceof Repetition.UntilSteady steady ? steady.minTrialNs() : Units.SECOND_NS;
        return new TestDuration(
                iterations == 0 ? Units.UNLIMITED : Math.min(iterations, Units.UNLIMITED),
                settings.get(Options.DURATION, settings.has(Options.ITERATIONS) ? Units.UNLIMITED : defaultNs),
                !settings.has(Options.ITERATIONS) && !settings.has(Options.DURATION),
                settings.get(Options.WARMUP),
                settings.get(Options.WARMUP_TIME, 0L),
                repetition,
                settings.get(Options.RETRIES));
    }

    private Repetition resolveRepetition() {
        int trialCount = settings.get(Options.TRIALS, 1);
        if (trialCount != Options.AUTO_TRIALS) {
            return new Repetition.Fixed(trialCount);
        }
        double firstTarget = settings.get(Options.STEADY_TARGET, 0.1);
        return new Repetition.UntilSteady(
                settings.get(Options.STEADY_TRIALS, 10),
                settings.get(Options.STEADY_TIME, 5 * Units.SECOND_NS),
                settings.get(Options.STEADY_TRIAL_TIME, 100 * Units.MILLISECOND_NS),
                firstTarget,
                settings.get(Options.STEADY_STEP, 0.01),
                Math.max(firstTarget, settings.get(Options.STEADY_MAX, 3.0)),
                settings.get(Options.STEADY_LIMIT, 45 * Units.SECOND_NS));
    }
}
