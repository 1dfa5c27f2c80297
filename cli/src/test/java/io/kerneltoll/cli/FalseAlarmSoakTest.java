package io.kerneltoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.kerneltoll.internal.base.stats.Estimate;
import io.kerneltoll.internal.result.Analysis;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Summary;
import io.kerneltoll.internal.tools.calibrate.Hog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * How often the A/A control differs from the baseline, beside an arm that is switched in each way.
 * Two long runs, one of them with a hog, are each cut into twenty trials. It needs root, and {@code
 * -Dkerneltoll.rows=PATTERN} picks ways.
 */
@Tag("soak")
@EnabledOnOs(OS.LINUX)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class FalseAlarmSoakTest {
  private static final int TRIALS = 20;
  private static final int ROUNDS = 3;
  private static final String POSTGRES =
      "--target postgres:local --workload pgbench-select -p scale=1 --concurrency 4 ";

  @TempDir Path folder;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "gapless, --setting syscall-tax=1us --metric throughput",
    "rate, --setting syscall-tax=1us --rate 3000 --metric p50Micros --slice 100ms",
    "pools, --setting server.work_mem=64MB",
    "reload, --setting server.max_pred_locks_per_page=4",
    "backends, --setting syscall-tax=1us",
    "sessions, --setting coalescer=adaptive --rate 5000 --metric clientCpuMicrosPerOp",
    "fresh, --schedule interleaved --warmup 300ms --metric throughput"
  })
  void atMostFourInForty(String way, String flags) throws Exception {
    assumeTrue(way.matches(System.getProperty("kerneltoll.rows", ".*")));
    List<String> starter = new ArrayList<>(List.of("env", "-u", "KERNELTOLL_SCRATCH"));
    if (way.equals("backends")) {
      starter.addAll(List.of("setpriv", "--bounding-set=-bpf,-sys_admin"));
    }
    int alarms = 0;
    for (boolean hogged : List.of(false, true)) {
      Path out = folder.resolve("out-" + hogged);
      try (Hog hog = new Hog(1);
          Controller run =
              new Controller(
                  starter,
                  folder,
                  "run --json --setting none --count-syscalls=false --duration 200ms "
                      + (way.equals("sessions") ? "" : POSTGRES)
                      + flags
                      + " --rounds",
                  TRIALS * ROUNDS,
                  "--out",
                  out)) {
        if (hogged) {
          hog.start();
        }
        JsonNode summary = run.json();
        assertThat(summary.path("schedule").asText())
            .isEqualTo(way.equals("fresh") ? "interleaved" : "crossover");
        System.out.println(way + ", all rounds: " + summary.at("/comparisons/0"));
      }
      alarms += alarms(ResultFolder.open(out));
    }
    System.out.println(way + ": " + alarms + " false alarms in " + 2 * TRIALS);

    assertThat(alarms).isLessThanOrEqualTo(4);
  }

  private static int alarms(ResultFolder run) {
    Design.Load load = run.design().workloads().get(0);
    Analysis analysis = run.analysis();
    double[] baseline = analysis.values(load.name(), Summary.BASELINE, load.metric());
    double[] control = analysis.values(load.name(), "none", load.metric());
    assertThat(List.of(baseline.length, control.length)).containsOnly(TRIALS * ROUNDS);
    int alarms = 0;
    for (int first = 0; first < baseline.length; first += ROUNDS) {
      Estimate.Interval interval =
          Estimate.paired(
                  Arrays.copyOfRange(baseline, first, first + ROUNDS),
                  Arrays.copyOfRange(control, first, first + ROUNDS),
                  1)
              .interval();
      alarms += interval.low() > 1 || interval.high() < 1 ? 1 : 0;
    }
    return alarms;
  }
}
