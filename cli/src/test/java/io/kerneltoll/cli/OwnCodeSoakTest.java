package io.kerneltoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * How often the gate and the tuner are right. {@code -Dkerneltoll.share=0.1} takes a tenth of the
 * runs, and {@code -Dkerneltoll.length} replaces the flags that make each take five minutes.
 */
@Tag("soak")
@EnabledOnOs(OS.LINUX)
@Timeout(value = 4, unit = TimeUnit.HOURS)
class OwnCodeSoakTest {
  private static final String METRIC = " --metric clientCpuMicrosPerOp ";
  private static final String LENGTH = System.getProperty("kerneltoll.length", "--budget 5m");
  private static final double SHARE =
      Double.parseDouble(System.getProperty("kerneltoll.share", "1"));

  @TempDir Path folder;

  private Invocation gate(String baseline, String setting) throws Exception {
    String arms = "--baseline " + baseline + " --setting " + setting;
    Invocation trial =
        new ShopBuilds(folder)
            .trial(arms + METRIC + "--fail-if-worse 0% " + LENGTH + " ShopBenchmark.cql");
    assertThat(trial.status()).as(trial.err()).isIn(0, 1, 4);
    System.out.println(trial.json(trial.status()).at("/comparisons/0"));
    return trial;
  }

  /** The machine's speed wanders, so each build adds a twentieth of the last trial's baseline. */
  @Test
  void aBuildThatIsATwentiethDearerFailsEightTimesInTen() throws Exception {
    ShopBuilds builds = new ShopBuilds(folder);
    String main = builds.unchanged("main");
    Invocation last =
        builds.trial(
            "--baseline " + main + " --setting none --rounds 1" + METRIC + "ShopBenchmark.cql");
    int runs = (int) Math.ceil(10 * SHARE);
    int failed = 0;
    for (int run = 0; run < runs; run++) {
      double micros =
          last.json(last.status()).at("/arms/0/metrics/clientCpuMicrosPerOp").doubleValue();
      String extra = "EXTRA_NANOS = " + Math.round(micros * 1000 / 20);
      last = gate(main, builds.with("dearer", "EXTRA_NANOS = 0", extra));
      failed += last.status() == 1 ? 1 : 0;
    }

    assertThat((double) failed / runs).isGreaterThanOrEqualTo(0.8);
  }

  @Test
  void identicalBuildsRaiseAtMostTwoFalseAlarmsInTwenty() throws Exception {
    ShopBuilds builds = new ShopBuilds(folder);
    int runs = (int) Math.ceil(20 * SHARE);
    int failed = 0;
    for (int run = 0; run < runs; run++) {
      failed += gate(builds.unchanged("main"), builds.unchanged("same")).status() == 1 ? 1 : 0;
    }

    assertThat((double) failed / runs).isLessThanOrEqualTo(0.1);
  }

  @Test
  void tuneNamesASpoiledPageSizeAsTheLargestGain() throws Exception {
    Path example = Path.of(System.getProperty("kerneltoll.checkout"), "examples/orders-service");

    JsonNode tuning =
        Invocation.of(
                "tune --budget 4m --json --driver-config",
                example.resolve("src/main/resources/application.conf"),
                "--workload",
                example.resolve("orders.yaml"),
                "--out",
                folder.resolve("tuned"))
            .json(0);
    System.out.println(tuning.path("answer").asText());

    assertThat(tuning.at("/changes/0/option").asText()).isEqualTo("page-size");
    assertThat(tuning.at("/changes/0/low").asDouble()).isGreaterThan(1.5);
  }
}
