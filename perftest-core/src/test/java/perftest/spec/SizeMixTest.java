package perftest.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.option.Settings;
import perftest.plan.FlowPlan;
import perftest.plan.Plan;
import perftest.plan.PlannedTest;
import perftest.plan.Sweep;
import perftest.plan.TestPlan;
import perftest.plan.WarmUpPlanner;

class SizeMixTest {
    private static final SizeMix MIX = SizeMix.parse("64:70,1K:25,64K:5");

    @Test
    void mixesWithTheSameProportionsAreEqual() {
        assertThat(SizeMix.parse("65536:1, 64:14, 1KiB:5")).isEqualTo(MIX).hasToString("64:14,1024:5,65536:1");
        assertThat(MIX.getMeanSize()).isEqualTo(3577.6);
    }

    @Test
    void entryCountIsLimited() {
        String longest = IntStream.range(0, SizeMix.MAX_ENTRIES)
                .mapToObj(size -> size + ":1")
                .collect(Collectors.joining(","));

        assertThat(SizeMix.parse(longest).drawOrder(1, 0))
                .doesNotHaveDuplicates()
                .contains(0, 127);
        assertThatThrownBy(() -> SizeMix.parse(longest + ",1K:1")).hasMessageContaining("at most 128 sizes");
    }

    @Test
    void everyBlockHasTheExactWeights() {
        byte[] order = MIX.drawOrder(500, 3);

        assertThat(order).hasSize(10_000);
        for (int start = 0; start < order.length; start += 20) {
            assertThat(IntStream.range(start, start + 20)
                            .boxed()
                            .collect(Collectors.groupingBy(index -> (int) order[index], Collectors.counting())))
                    .isEqualTo(Map.of(0, 14L, 1, 5L, 2, 1L));
        }
    }

    @Test
    void orderDependsOnlyOnTheSeed() {
        assertThat(MIX.drawOrder(9, 0)).isEqualTo(MIX.drawOrder(9, 0)).isNotEqualTo(MIX.drawOrder(9, 1));
    }

    /** A block has 20! / (14! 5!) orders, which is 17.8 bits. */
    @Test
    void orderDoesNotCompressBelowItsEntropy() {
        try (Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION)) {
            deflater.setInput(MIX.drawOrder(1000, 0));
            deflater.finish();

            assertThat(deflater.deflate(new byte[20_000])).isGreaterThan(17_800 / Byte.SIZE);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-s 100 --size-mix 20:2,10:2||10:1,20:1",
                "--size-mix 10:1,20:1 -s 100|100|",
                "-s 5 --size-mix 1:1 -s 6 --size-mix 2:1,3:1||2:1,3:1",
                "-t fadd -s 4 --size-mix 10:1,20:1|4|"
            })
    void laterOfSizeAndMixIsResolved(String options, String size, String mix) {
        TestPlan testPlan = TestPlan.parse(options);
        Map<String, String> resolved = testPlan.getResolvedOptions();

        assertThat(Arrays.asList(resolved.get("size"), resolved.get("size-mix")))
                .containsExactly(size, mix);
        assertThat(TestPlan.parseShared(testPlan.getSharedOptions()).getResolvedOptions())
                .isEqualTo(resolved);
    }

    @Test
    void sweepSplitsMixesAtSlashesAndNamesThemInLowestTerms() {
        assertThat(new Plan(Settings.NONE, List.of(Sweep.parse("size-mix=1K:2,64:2/64:9,1K:1")), Settings.NONE))
                .extracting(PlannedTest::name)
                .containsExactly("64:1,1024:1", "64:9,1024:1");
    }

    @Test
    void bitrateIsPacedByTheExactMean() {
        FlowPlan flow =
                TestPlan.parse("-t tag_bw --size-mix 0:3,1:1 --bitrate 8k").getPrimaryFlow();

        assertThat(flow.schedule().rate()).isEqualTo(4000);
        assertThat(flow.toBitrate(4000)).isEqualTo(8000);
    }

    @Test
    void preliminaryWarmUpCapsTheSizes() {
        assertThat(WarmUpPlanner.of(TestPlan.parse("--size-mix 8:1,4M:1,8M:1"))
                        .orElseThrow()
                        .getResolvedOptions())
                .containsEntry("size-mix", "8:1,524288:2");
    }
}
