package perftest.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The module boundary keeps core from depending on these packages. */
class CliLayeringTest {
    private static final JavaClasses CLI = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("perftest.cli");

    @Test
    void consoleDependsOnNoOtherCliPackage() {
        noClasses()
                .that()
                .resideInAPackage("perftest.cli.console")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("perftest.cli", "perftest.cli.command", "perftest.cli.launch")
                .check(CLI);
    }

    @Test
    void launchDoesNotDependOnCommands() {
        noClasses()
                .that()
                .resideInAPackage("perftest.cli.launch")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("perftest.cli", "perftest.cli.command")
                .check(CLI);
    }

    @Test
    void commandsDoNotDependOnMain() {
        noClasses()
                .that()
                .resideInAPackage("perftest.cli.command")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("perftest.cli")
                .check(CLI);
    }
}
