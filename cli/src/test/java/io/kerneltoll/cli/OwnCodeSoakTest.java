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
 * runs, and {@code -Dkerneltoll.budget} sets the time of each.
 */
@Tag("soak")
@EnabledOnOs(OS.LINUX)
@Timeout(value = 4, unit = TimeUnit.HOURS)
class OwnCodeSoakTest {
  private static final String GATE =
      " --metric clientCpuMicrosPerOp --fail-if-worse 0% ShopBenchmark.cql --budget "
          + System.getProperty("kerneltoll.budget", "5m");
  private static final double SHARE =
      Double.parseDouble(System.getProperty("kerneltoll.share", "1"));

  @TempDir Path folder;

  /** The share of these trials that exit 1. */
  private double failures(int runs, String arms) throws Exception {
    int taken = (int) Math.ceil(runs * SHARE);
    int failed = 0;
    for (int run = 0; run < taken; run++) {
      Invocation trial = new ShopBuilds(folder).trial(arms + GATE);
      assertThat(trial.status()).as(trial.err()).isIn(0, 1, 4);
      System.out.println(trial.json(trial.status()).at("/comparisons/0"));
      failed += trial.status() == 1 ? 1 : 0;
    }
    return (double) failed / taken;
  }

  @Test
  void aBuildThatIsATwentiethDearerFailsEightTimesInTen() throws Exception {
    ShopBuilds builds = new ShopBuilds(folder);
    String main = "--baseline " + builds.unchanged("main");
    double micros =
        builds
            .trial(
                main + " --setting none --rounds 2 --metric clientCpuMicrosPerOp ShopBenchmark.cql")
            .json(0)
            .at("/arms/0/metrics/clientCpuMicrosPerOp")
            .asDouble();
    String dearer =
        builds.with("dearer", "EXTRA_NANOS = 0", "EXTRA_NANOS = " + Math.round(micros * 1000 / 20));

    assertThat(failures(10, main + " --setting " + dearer)).isGreaterThanOrEqualTo(0.8);
  }

  @Test
  void identicalBuildsRaiseAtMostTwoFalseAlarmsInTwenty() throws Exception {
    ShopBuilds builds = new ShopBuilds(folder);

    assertThat(
            failures(
                20,
                "--baseline "
                    + builds.unchanged("main")
                    + " --setting "
                    + builds.unchanged("same")))
        .isLessThanOrEqualTo(0.1);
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

    assertThat(tuning.at("/changes/0/option").asText()).isEqualTo("page-size");
    assertThat(tuning.at("/changes/0/low").asDouble()).isGreaterThan(1.5);
  }
}
