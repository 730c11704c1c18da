package perftest.spec;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import perftest.text.Text;
import perftest.text.Words;

/** Checks JVM options: those that the library needs, and those that a batch file may set. */
public final class JvmOptions {
    /** The packages of {@code java.base} that the {@code jvm-options} file opens. */
    private static final List<String> OPEN_PACKAGES = List.of("jdk.internal.misc", "sun.nio.ch");

    /** Options that tune the JVM, and neither run code nor touch files. */
    private static final Pattern TUNING_PATTERN = Pattern.compile("-X(int|comp|mixed|batch|(ms|mx|mn|ss)\\d+[kKmMgG]?)"
            + "|-XX:[+-](Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC|ZGenerational|UnlockExperimentalVMOptions"
            + "|Use(CompressedOops|CompactObjectHeaders|TransparentHugePages|LargePages|NUMA|TLAB|SuperWord"
            + "|StringDeduplication|CountedLoopSafepoints|OnStackReplacement|AdaptiveSizePolicy)"
            + "|AlwaysPreTouch|TieredCompilation|BackgroundCompilation|DoEscapeAnalysis|Inline|DisableExplicitGC)"
            + "|-XX:((Max|Min|Initial)(HeapSize|RAMPercentage)|(Max)?NewSize|NewRatio|SurvivorRatio|MaxTenuringThreshold"
            + "|MaxGCPauseMillis|(Parallel|Conc)GCThreads|G1HeapRegionSize|MaxDirectMemorySize|TieredStopAtLevel"
            + "|CompileThreshold(Scaling)?|CICompilerCount|ReservedCodeCacheSize|(Max|Freq)InlineSize|MaxInlineLevel"
            + "|InlineSmallCode|LoopUnrollLimit|UseAVX|Per(Method|Bytecode)TrapLimit)=\\d+(\\.\\d+)?[kKmMgG]?");

    private JvmOptions() {}

    static List<String> parse(String text) {
        List<String> options = Words.split(text);
        for (String option : options) {
            if (!option.startsWith("-") || option.chars().anyMatch(c -> Character.isWhitespace(c) || c == 0)) {
                throw new InputException(
                        Text.quote(option) + " is not a JVM option: expected one word that starts with -");
            }
        }
        return options;
    }

    /** @throws Failure naming each {@code --add-opens} flag that this JVM lacks for {@code module} */
    public static void requireOpenPackages(Module module) {
        List<String> missingFlags = new ArrayList<>();
        for (String name : OPEN_PACKAGES) {
            if (!Object.class.getModule().isOpen(name, module)) {
                missingFlags.add(
                        "--add-opens java.base/" + name + "=" + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
            }
        }
        if (!missingFlags.isEmpty()) {
            throw new Failure("start the JVM with " + String.join(" ", missingFlags) + ", or with @lib/jvm-options");
        }
    }

    public static void requireTuningOnly(List<String> options) {
        for (String option : options) {
            if (!TUNING_PATTERN.matcher(option).matches()) {
                throw new InputException("--jvm: a batch file may set only heap, collector and compiler options, not "
                        + Text.quote(option) + "; pass other options on the command line");
            }
        }
    }
}
