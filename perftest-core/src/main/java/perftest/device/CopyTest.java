package perftest.device;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import perftest.analysis.Conditions;
import perftest.analysis.TrialSource;
import perftest.measure.DeviceEvent;
import perftest.measure.Measurement;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.WindowProbes;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.platform.AvailableMemory;
import perftest.platform.linux.NativeMemory;
import perftest.platform.linux.PerfCounterProbe;
import perftest.result.Observer;
import perftest.result.Progress;
import perftest.result.RunContext;
import perftest.spec.Column;
import perftest.spec.JvmOptions;
import perftest.spec.SkipException;
import perftest.spec.TestSpec;
import perftest.text.Units;
import perftest.workload.hot.PayloadPattern;

/** Writes a buffer to a device, copies it there with a kernel and reads it back, timed by the device's own events. */
public final class CopyTest implements TrialSource {
    private static final String MARKER = "MARKER";
    private static final int COMMAND_COUNT = 3;
    private static final int MAX_RETAINED_EVENTS = 61;
    private static final int MIN_WARM_UP_ITERATIONS = 2;
    private static final long WARM_UP_NS = 100 * Units.MILLISECOND_NS;

    private final FlowPlan flow;
    private final long bytes;
    private final OpenClDevice device;
    private final RunContext context;
    private final CommandQueue queue;
    /** Iterations that are queued together share one pair of buffers, unless each has its own payload. */
    private final long[] sendBuffers;

    private final long[] receiveBuffers;
    private final List<DeviceEvent> firstEvents = new ArrayList<>();
    private boolean isWarm;
    private long iterations;
    private long originNs;

    /** The end of the opening marker, or without one the start of the first command. */
    private @Nullable Long trialStartNs;

    private @Nullable DeviceEvent lastEvent;

    public CopyTest(TestSpec spec, long intervalNs, Observer observer, BooleanSupplier stopRequest) {
        this(
                new TestPlan(spec.settings()),
                RunContext.of(stopRequest).withListener(observer).withIntervalNs(intervalNs));
    }

    public CopyTest(TestPlan testPlan, RunContext context) {
        JvmOptions.requireOpenPackages(CopyTest.class.getModule());
        flow = testPlan.getPrimaryFlow();
        bytes = flow.sizes().request().size();
        this.context = context;
        device = OpenClDevice.select(testPlan.device().isEmpty() ? null : testPlan.device());
        long maxBytes = Math.min(device.maxBufferBytes(), device.memoryBytes() / 2);
        if (bytes > maxBytes) {
            throw new SkipException(
                    device.name() + " cannot allocate the buffers: size=" + bytes + ", max=" + maxBytes);
        }
        sendBuffers = new long
                [flow.buffers().rewrites()
                        ? (int) Math.min(flow.window(), flow.duration().iterations())
                        : 1];
        receiveBuffers = new long[sendBuffers.length];
        AvailableMemory.requireBytes(2
                * (bytes + NativeMemory.PAGE_BYTES)
                * (sendBuffers.length + (device.kind().equals("CPU") ? 1 : 0)));
        queue = new CommandQueue(device, bytes);
        try {
            Arrays.setAll(
                    sendBuffers,
                    slot -> queue.allocateHostBuffer(flow.buffers().memory().send()));
            Arrays.setAll(
                    receiveBuffers,
                    slot -> queue.allocateHostBuffer(flow.buffers().memory().receive()));
        } catch (RuntimeException e) {
            queue.close();
            throw e;
        }
        PayloadPattern.fill(PayloadPattern.computeSeed(0, 0), null, sendBuffers[0], bytes);
        context.listener().onConnected("transport opencl, device " + device.name());
    }

    @Override
    public List<Measurement> runTrial() {
        if (!isWarm) {
            warmUp();
            isWarm = true;
        }
        List<CommandTimings> commands = List.of(
                new CommandTimings(flow, context.listener(), "HOST2DEV", "WRITE", bytes),
                new CommandTimings(flow, context.listener(), "DEVICEMEM", "NDRANGE", 2 * bytes),
                new CommandTimings(flow, context.listener(), "DEV2HOST", "READ", bytes));
        try (WindowProbes probe = new WindowProbes(
                List.of(), flow.report().readsCounters() ? List.of(new PerfCounterProbe()) : List.of())) {
            Metrics before = probe.open(false);
            trialStartNs = null;
            recordMarker();
            iterate(commands);
            recordMarker();
            long elapsedNs = requireNonNull(lastEvent).endNs() - requireNonNull(trialStartNs);
            PeerMetrics metrics = new PeerMetrics(probe.end().since(before), Metrics.NONE, false);
            return commands.stream()
                    .map(command -> command.toMeasurement(
                            metrics, elapsedNs, command.equals(commands.get(0)) ? List.copyOf(firstEvents) : List.of()))
                    .toList();
        }
    }

    private void warmUp() {
        long minIterations =
                Objects.requireNonNullElse(flow.duration().minWarmUpIterations(), (long) MIN_WARM_UP_ITERATIONS);
        long startNs = System.nanoTime();
        while (minIterations > 0
                && (iterations < minIterations || System.nanoTime() - startNs < WARM_UP_NS)
                && !context.isStopRequested()) {
            runWindow(1);
            for (int event = 0; event < COMMAND_COUNT; event++) {
                queue.takeEvent();
            }
        }
    }

    private void iterate(List<CommandTimings> commands) {
        long startNs = System.nanoTime();
        long intervalNs = context.intervalNs();
        long reportAtNs = intervalNs;
        for (long remainingCount = flow.duration().iterations(); ; ) {
            int count = (int) Math.min(
                    flow.window(),
                    remainingCount > 0 ? remainingCount : flow.duration().iterations());
            runWindow(count);
            for (int i = 0; i < count; i++) {
                for (CommandTimings command : commands) {
                    command.add(recordEvent(command.eventKind, queue.takeEvent(), command.bytes));
                }
            }
            remainingCount -= count;
            long elapsedNs = System.nanoTime() - startNs;
            if (context.isStopRequested()
                    || ((remainingCount <= 0 || elapsedNs >= flow.duration().durationNs())
                            && elapsedNs >= flow.duration().minTrialNs())) {
                return;
            }
            if (elapsedNs >= reportAtNs) {
                reportAtNs = elapsedNs - elapsedNs % intervalNs + intervalNs;
                commands.forEach(command -> context.listener()
                        .onProgress(new Progress(
                                "/" + command.name, OptionalInt.empty(), command.endInterval(), Optional.empty())));
            }
        }
    }

    private void runWindow(int count) {
        for (int i = 0; i < count; i++) {
            int slot = i % sendBuffers.length;
            if (flow.buffers().rewrites()) {
                PayloadPattern.fill(PayloadPattern.computeSeed(iterations + i, 0), null, sendBuffers[slot], bytes);
            }
            queue.enqueueIteration(sendBuffers[slot], receiveBuffers[slot]);
        }
        queue.finish();
        for (int i = 0; i < count && flow.buffers().verifies(); i++) {
            verifyPayload(iterations + i, receiveBuffers[i]);
        }
        iterations += count;
    }

    private void verifyPayload(long iteration, long address) {
        long mismatchOffset =
                PayloadPattern.findMismatch(PayloadPattern.computeSeed(iteration, 0), 0, null, address, bytes);
        if (mismatchOffset >= 0) {
            throw PayloadPattern.newCorruptionFailure(iteration, mismatchOffset);
        }
    }

    private void recordMarker() {
        queue.runMarker().ifPresent(timing -> recordEvent(MARKER, timing, 0));
    }

    private DeviceEvent recordEvent(String kind, CommandQueue.Timing timing, long copiedBytes) {
        if (lastEvent == null) {
            originNs = timing.startNs();
        }
        long startNs = timing.startNs() - originNs;
        long gapNs = lastEvent == null ? DeviceEvent.NO_GAP : startNs - lastEvent.endNs();
        DeviceEvent event = new DeviceEvent(kind, startNs, timing.endNs() - originNs, gapNs, copiedBytes);
        lastEvent = event;
        if (trialStartNs == null) {
            trialStartNs = kind.equals(MARKER) ? event.endNs() : event.startNs();
        }
        if (firstEvents.size() < MAX_RETAINED_EVENTS) {
            firstEvents.add(event);
        }
        context.listener().onDeviceEvent(event);
        return event;
    }

    @Override
    public List<Conditions> finish() {
        if (!flow.buffers().rewrites()) {
            verifyPayload(0, receiveBuffers[0]);
        }
        Map<String, String> facts = Map.of("device_kind", device.kind(), "device_driver", device.driver());
        return Collections.nCopies(
                COMMAND_COUNT,
                new Conditions(
                        Map.of(Column.DEVICE, device.name()), Map.of(), facts, PeerMetrics.NONE, false, List.of()));
    }

    @Override
    public void close() {
        queue.close();
    }
}
