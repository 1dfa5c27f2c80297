package io.kerneltoll.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kerneltoll.BadInputException;
import io.kerneltoll.Comparison;
import io.kerneltoll.Result;
import io.kerneltoll.Verdict;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Summary;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What could change an answer is measured away, or else the verdict is withheld. */
@EnabledOnOs(OS.LINUX)
class DoubtsTest {
  @TempDir Path folder;
  private final SimulatedMachine machine = new SimulatedMachine(1);

  private Summary run(String flags) throws Exception {
    return machine.run("--setting ssbd=on " + flags, folder);
  }

  @Test
  void anOrdinaryRunWarnsOfNothing() throws Exception {
    Summary summary = run("--rounds 5");
    assertThat(summary.warnings()).isEmpty();
    assertThat(summary.comparisons().get(0).verdict()).isEqualTo(Verdict.COSTS);
  }

  @ParameterizedTest
  @CsvSource({
    "--warmup 0s,measured cold",
    "--warmup 4s,warm-up was unfinished",
    "--warmup 4s --schedule interleaved,warm-up was unfinished",
    "--warmup 4s --schedule sequential,warm-up was unfinished"
  })
  void aColdNodeGetsNoVerdictAndPassesNoGate(String flags, String reason) throws Exception {
    machine.compiling = Duration.ofSeconds(20);
    run("--rounds 4 " + flags);
    Comparison stored = Result.read(folder).comparison("ssbd=on");
    assertThat(stored.withheld().orElseThrow()).contains(reason);
    assertThat(stored.provenNoWorseThan(0.9)).isFalse();
  }

  @Test
  void moreNodesAndLoadersGetMoreTimeAndTheForecastSaysSo() throws Exception {
    run("--nodes 2 --loaders 2 --rounds 3 --duration 1s");

    Design.Load design = ResultFolder.open(folder).design().workloads().get(0);
    assertThat(design.warmup()).hasMinutes(3);
    assertThat(design.slice()).hasMillis(100);
    assertThat(machine.said).contains("It will take about 48s.");
  }

  @Test
  void aShortBudgetSaysSoAtTheStartAndDoesNotCutTheWarmUp() throws Exception {
    machine.compiling = Duration.ofSeconds(20);
    Summary.Ratio found = run("--budget 30s --schedule interleaved").comparisons().get(0);
    assertThat(machine.said.subList(0, 2)).anyMatch(line -> line.contains("30s is too short"));
    assertThat(found.withheld()).isNull();
    assertThat(1 / machine.factor).isBetween(found.low(), found.high());
  }

  @Test
  void aPercentileIsMeasuredAtEqualOfferedLoad() throws Exception {
    Summary summary = run("--metric p50Micros --rounds 3 --duration 2s");
    assertThat(summary.arms())
        .allSatisfy(
            arm -> assertThat(arm.metrics().get(Metrics.THROUGHPUT)).isBetween(200.0, 265.0));
    assertThat(summary.comparisons().get(0).withheld()).isNull();
    assertThat(
            machine.run(
                "--setting ssbd=on --metric p50Micros --rounds 3 --duration 2s", folder, true))
        .isEqualTo(summary);
  }

  @Test
  void aPercentileThatMustComeFromAClosedLoopGetsNoVerdict() throws Exception {
    Summary summary = run("--metric p50Micros --rounds 3 --parameter traits=SLOW_OPERATIONS");
    assertThat(summary.comparisons().get(0).withheld()).contains("--rate");
  }

  @Test
  void throttlingIsADoubt() throws Exception {
    machine.throttledShare = 0.2;
    assertThat(run("--rounds 4").comparisons().get(0).withheld()).contains("CPU quota");
  }

  @Test
  void aProcessThatDoesNoWorkIsNotTheServer() {
    machine.idle = true;
    assertThatThrownBy(() -> run("--rounds 4 --pid 1"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("did no work");
  }
}
