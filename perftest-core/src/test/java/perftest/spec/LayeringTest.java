package perftest.spec;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import perftest.option.Settings;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;

class LayeringTest {
    private static final List<String> LAYERS = List.of(
            "text",
            "option",
            "spec",
            "measure",
            "result",
            "spi",
            "plan",
            "platform",
            "io",
            "transport",
            "memory",
            "workload",
            "engine",
            "analysis",
            "device",
            "control",
            "session",
            "report",
            "run",
            "cluster");
    /** Programs import these from spec, and every package throws them. */
    private static final DescribedPredicate<JavaClass> PUBLIC_EXCEPTIONS =
            JavaClass.Predicates.belongToAnyOf(InputException.class, Failure.class);

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("perftest");

    @Test
    void packagesDependOnlyOnLowerLayers() {
        assertThat(CORE).allMatch(type -> LAYERS.contains(type.getPackageName().split("\\.")[1]));
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            String[] higherLayers = LAYERS.stream()
                    .skip(layer + 1)
                    .map(name -> "perftest." + name + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("perftest." + LAYERS.get(layer) + "..")
                    .should()
                    .dependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(higherLayers)
                            .and(DescribedPredicate.not(PUBLIC_EXCEPTIONS)))
                    .check(CORE);
        }
    }

    /** A specialized copy in a {@code hot} package belongs to its parent package. */
    @Test
    void subPackagesHaveNoCycles() {
        slices().matching("perftest.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(DescribedPredicate.alwaysTrue(), PUBLIC_EXCEPTIONS)
                .ignoreDependency(JavaClass.Predicates.resideInAPackage("..hot"), DescribedPredicate.alwaysTrue())
                .check(CORE);
    }

    @Test
    void onlyThePlannerReadsOptionValues() {
        noClasses()
                .that()
                .resideOutsideOfPackages("perftest.option", "perftest.spec", "perftest.plan..", "perftest.run..")
                .should()
                .accessTargetWhere(JavaAccess.Predicates.targetOwner(JavaClass.Predicates.equivalentTo(Settings.class)))
                .check(CORE);
    }

    /** A plug-in's class loader sees no other perftest package. */
    @Test
    void spiUsesOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAPackage("perftest.spi")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("perftest.spi", "java..", "org.jspecify..")
                .check(CORE);
    }

    @Test
    void coreNeverPrintsOrExits() {
        noClasses()
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(CORE);
    }

    @Test
    void transportsNeverReadAClock() {
        noClasses()
                .that()
                .resideInAPackage("perftest.transport..")
                .should()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CORE);
    }

    @Test
    void transportsDoNotDependOnPlansOrOptions() {
        noClasses()
                .that()
                .resideInAPackage("perftest.transport..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(TestPlan.class, FlowPlan.class, Options.class, Settings.class)
                .check(CORE);
    }

    @Test
    void coreSetsNoSystemProperty() {
        noClasses()
                .should()
                .callMethod(System.class, "setProperty", String.class, String.class)
                .check(CORE);
    }

    /** A direct call would reach the copy that no loader owns. The pattern reads no flags, so any copy is equivalent. */
    @Test
    void hotCodeIsReachedOnlyThroughItsLoader() {
        assertThat(CORE.stream()
                        .filter(type -> !type.getPackageName().endsWith(".hot"))
                        .flatMap(type -> type.getAccessesFromSelf().stream())
                        .map(access -> access.getTargetOwner().getName())
                        .filter(name -> name.contains(".hot.")))
                .isSubsetOf("perftest.workload.hot.PayloadPattern");
    }
}
