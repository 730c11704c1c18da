package perftest.platform.jvm;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.netty.util.Recycler;
import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.agrona.UnsafeApi;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.JsonGenerator;

/** The JVM ignores a rule that matches nothing, so a rename would slow the loops in silence. */
class CompilerRulesTest {
    private static final List<String> METHODS = methods();

    /** As HotSpot names them: {@code java/lang/Math.min}. */
    private static List<String> methods() {
        ClassFileImporter importer = new ClassFileImporter().withImportOption(new ImportOption.DoNotIncludeTests());
        return Stream.concat(
                        importer
                                .importPackages("perftest", "io.netty.channel", "io.netty.buffer", "org.HdrHistogram")
                                .stream(),
                        importer
                                .importClasses(
                                        Math.class,
                                        String.class,
                                        HashMap.class,
                                        File.class,
                                        MethodType.class,
                                        BigInteger.class,
                                        Charset.class,
                                        CSVFormat.class,
                                        JsonGenerator.class,
                                        jdkClass("java.nio.MappedMemoryUtils"),
                                        jdkClass("jdk.internal.math.ToDecimal"),
                                        jdkClass("jdk.internal.util.ArraysSupport"),
                                        jdkClass("sun.nio.cs.UTF_8"),
                                        jdkClass("sun.nio.ch.FileChannelImpl"),
                                        jdkClass("sun.nio.ch.SocketInputStream"),
                                        jdkClass("sun.nio.ch.SocketOutputStream"),
                                        jdkClass("java.lang.AbstractStringBuilder"),
                                        jdkClass("jdk.internal.jimage.ImageReader"),
                                        jdkClass("jdk.internal.classfile.impl.Util"),
                                        jdkClass("sun.reflect.annotation.AnnotationParser"),
                                        jdkClass("sun.nio.ch.SocketAdaptor"),
                                        jdkClass("jdk.internal.misc.Unsafe"),
                                        UnsafeApi.class,
                                        Recycler.class,
                                        jdkClass("sun.nio.ch.SocketChannelImpl"),
                                        jdkClass("sun.security.ssl.SSLEngineImpl"),
                                        jdkClass("com.sun.crypto.provider.GHASH"))
                                .stream())
                .flatMap(CompilerRulesTest::methodsOf)
                .toList();
    }

    private static Class<?> jdkClass(String name) {
        return requireNonNull(Class.forName(Object.class.getModule(), name));
    }

    private static Stream<String> methodsOf(JavaClass type) {
        return type.getCodeUnits().stream().map(unit -> type.getName().replace('.', '/') + "." + unit.getName());
    }

    static Stream<String> patterns() throws IOException {
        return Stream.of(readPatterns("jvm-options"), readPatterns("jvm-tuning"), readPatterns("jvm-c1-only"))
                .flatMap(patterns -> patterns);
    }

    @Test
    void libraryOptionsAffectOnlyOurOwnCode() throws IOException {
        assertThat(readPatterns("jvm-options")).isNotEmpty().allMatch(pattern -> pattern.startsWith("perftest/"));
        assertThat(Files.readAllLines(Path.of("src/main/jvm-options")))
                .filteredOn(line -> line.startsWith("-X"))
                .allMatch(line -> line.startsWith("-XX:CompileCommand="));
    }

    private static Stream<String> readPatterns(String fileName) throws IOException {
        return Files.readAllLines(Path.of("src/main", fileName)).stream()
                .filter(line -> line.startsWith("-XX:CompileCommand=") && line.contains(","))
                .map(line -> line.split(",")[1]);
    }

    @ParameterizedTest
    @MethodSource("patterns")
    void everyRuleMatchesAMethod(String pattern) {
        Predicate<String> matches = Pattern.compile(Pattern.quote(pattern).replace("*", "\\E[^.]*\\Q"))
                .asMatchPredicate();

        assertThat(METHODS.stream().anyMatch(matches)).as(pattern).isTrue();
    }
}
