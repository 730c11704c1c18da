package perftest.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import perftest.option.Option;
import perftest.option.Settings;
import perftest.spec.CpuOptions;
import perftest.spec.Direction;
import perftest.spec.InputException;
import perftest.spec.LoadOptions;
import perftest.spec.Options;
import perftest.spec.Requirement;
import perftest.spec.Side;
import perftest.spec.SizeMix;
import perftest.spec.TransportOptions;
import perftest.text.Names;
import perftest.text.Units;

/** One test, resolved once into flows. Code below this package reads the plan, and never an option. */
public final class TestPlan {
    private static final int DEVICE_RESULT_COUNT = 3;

    private final Settings settings;
    private final List<FlowPlan> flows;

    public TestPlan(Settings settings) {
        TransportRegistry.validate(settings);
        this.settings = settings;
        List<FlowPlan> planned = new ArrayList<>(planFlows("", settings));
        Settings load = settings.get(Options.LOAD);
        if (load != null) {
            planned.addAll(planFlows("/load", LoadOptions.inheritDefaults(settings, load)));
        }
        flows = List.copyOf(planned);
    }

    public static TestPlan parse(String options) {
        return new TestPlan(Options.TABLE.parse(options));
    }

    /** The inverse of {@link #getResolvedOptions}. */
    public static TestPlan parse(Map<String, String> options) {
        return new TestPlan(Options.TABLE.settings(options));
    }

    /** The inverse of {@link #getSharedOptions}. Rejects any option that a client may not send. */
    public static TestPlan parseShared(Map<String, String> options) {
        for (String name : options.keySet()) {
            if (!isShared(name)) {
                throw new InputException("--" + name + " is not accepted by a server");
            }
        }
        return parse(options);
    }

    private static boolean isShared(String name) {
        return Options.TABLE.getOption(name).group().effect() == Option.Effect.SHARED;
    }

    private static List<FlowPlan> planFlows(String prefix, Settings settings) {
        List<Side> initiators =
                settings.get(Options.DIRECTION, Direction.FORWARD).initiators();
        FlowPlanner planner = new FlowPlanner(settings);
        return initiators.stream()
                .map(side -> planner.createPlan(
                        prefix + (initiators.size() > 1 ? "/" + Names.of(Direction.of(side)) : ""),
                        !prefix.isEmpty(),
                        side))
                .toList();
    }

    /** Returns the unresolved options, from which a caller derives another test. */
    public Settings settings() {
        return settings;
    }

    /** Returns one flow per direction, followed by those of the load. They run concurrently. */
    public List<FlowPlan> flows() {
        return flows;
    }

    /** Returns the primary flow, which determines the test's name and duration. */
    public FlowPlan getPrimaryFlow() {
        return flows.getFirst();
    }

    /** Returns the flow of result {@code index}. The copy test has three results for its single flow. */
    public FlowPlan getResultFlow(int index) {
        return runsOnDevice() ? getPrimaryFlow() : flows.get(index);
    }

    /** Returns the number of results of the test, if it is measured. */
    public int getResultCount() {
        return runsOnDevice() ? DEVICE_RESULT_COUNT : flows.size();
    }

    /** Whether it is a test of an OpenCL device, which has no peer. */
    public boolean runsOnDevice() {
        return getPrimaryFlow().transport().isDevice();
    }

    public Direction direction() {
        return settings.get(Options.DIRECTION, Direction.FORWARD);
    }

    /** Returns the value of {@code -d}, or an empty string. */
    public String device() {
        return settings.text(Options.DEVICE);
    }

    /** Returns the value of {@code --jvm}, or null if the test runs in this JVM. */
    public @Nullable List<String> jvmOptions() {
        return settings.get(Options.JVM);
    }

    /** Returns the CPUs of {@code -c} or {@code --server-cpus}; empty if the option was not given. */
    public List<Integer> getCpuIds(Side side) {
        String text = settings.get(CpuOptions.getOption(side));
        return text == null ? List.of() : CpuOptions.parseList(text);
    }

    /** Whether {@code -E} was given. */
    public boolean isWaitModeExplicit() {
        return settings.has(Options.SLEEP);
    }

    public TestPlan withSleepingWaits() {
        return new TestPlan(settings.with(Options.SLEEP, "sleep"));
    }

    /** Returns the thread count of each end, over all flows. */
    public int getThreadCount() {
        return flows.stream().mapToInt(FlowPlan::threads).sum();
    }

    public int getSocketCount() {
        return flows.stream().mapToInt(FlowPlan::getSocketCount).sum();
    }

    /** Returns the number of payload connections, over all flows. */
    public int getConnectionCount() {
        return flows.stream().mapToInt(flow -> flow.connections().count()).sum();
    }

    public TestDuration getDuration() {
        return getPrimaryFlow().duration();
    }

    /** Returns the configured duration of the warm-up and all trials. An unpaced trial that only {@code -n} limits counts as 0. */
    public long getPlannedNs() {
        long warmUpNs = flows.stream()
                .mapToLong(flow -> flow.duration().minWarmUpNs())
                .max()
                .orElseThrow();
        return Math.min(
                Units.UNLIMITED,
                warmUpNs
                        + switch (getDuration().repetition()) {
                            case Repetition.UntilSteady steady -> steady.limitNs();
                            case Repetition.Fixed(int trialCount) ->
                                Math.min(Units.UNLIMITED, (long) (getTrialNs() * trialCount));
                        });
    }

    private double getTrialNs() {
        FlowPlan flow = getPrimaryFlow();
        TestDuration duration = getDuration();
        double trialNs = (double) duration.durationNs() * (flow.searchesRate() ? TestDuration.MAX_SEARCH_RUNS : 1);
        if (duration.iterations() == Units.UNLIMITED) {
            return trialNs;
        } else if (flow.isPaced()) {
            return Math.min(
                    trialNs,
                    1e9
                            * duration.iterations()
                            * flow.threads()
                            / flow.schedule().rate());
        }
        return duration.durationNs() == Units.UNLIMITED ? 0 : trialNs;
    }

    /** Returns the options that the server needs. */
    public Map<String, String> getSharedOptions() {
        Map<String, String> options = getRequestedOptions();
        options.keySet().removeIf(name -> !isShared(name));
        return options;
    }

    /** Returns {@link #getResolvedOptions} without the defaults that the path or the machine may still change. */
    public Map<String, String> getRequestedOptions() {
        Map<String, String> options = getResolvedOptions();
        for (Option<?> option : List.of(Options.DURATION, Options.SLEEP)) {
            if (!settings.has(option)) {
                options.remove(option.name());
            }
        }
        return options;
    }

    /** Returns the options by long name, with the main defaults resolved, which suffice to reproduce the test. */
    public Map<String, String> getResolvedOptions() {
        FlowPlan flow = getPrimaryFlow();
        Map<String, String> options = new LinkedHashMap<>();
        options.put(Options.TEST.name(), Names.of(flow.test()));
        options.put(Options.TRANSPORT.name(), flow.transportName());
        options.put(Options.SIZE.name(), flow.sizes().request().segments().toString());
        options.put(Options.WINDOW.name(), Integer.toString(flow.window()));
        options.put(Options.THREADS.name(), Integer.toString(flow.threads()));
        options.put(Options.SLEEP.name(), flow.sleeps() ? "sleep" : "poll");
        if (settings.has(Options.ITERATIONS)) {
            options.put(Options.ITERATIONS.name(), String.valueOf(settings.get(Options.ITERATIONS)));
        }
        if (getDuration().durationNs() != Units.UNLIMITED) {
            options.put(
                    Options.DURATION.name(), Units.formatDuration(getDuration().durationNs()));
        }
        settings.texts().forEach(options::putIfAbsent);
        // Of -s and --size-mix, only the one in effect is kept, so that their order no longer matters.
        SizeMix mix = flow.sizes().mix();
        options.remove(mix == null ? Options.SIZE_MIX.name() : Options.SIZE.name());
        if (mix != null) {
            options.put(Options.SIZE_MIX.name(), mix.toString());
        }
        if (settings.has(Options.TRANSPORT_OPTION)) {
            options.put(Options.TRANSPORT_OPTION.name(), TransportOptions.join(settings));
        }
        if (settings.has(Options.REQUIRE)) {
            options.put(Options.REQUIRE.name(), Requirement.join(flow.report().requirements()));
        }
        return options;
    }
}
