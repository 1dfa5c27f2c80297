package io.kerneltoll.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.kerneltoll.BadInputException;
import io.kerneltoll.Result;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Sizing;
import io.kerneltoll.internal.result.Summary;
import io.kerneltoll.internal.result.Summary.Ratio;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** "How many nodes after the patch?", where the truth is known. */
@EnabledOnOs(OS.LINUX)
class FleetTest {
  private static final String CAPACITY = "--metric capacity --rounds 6 --warmup 1s";
  private static final String SHORT = " --rounds 6 --warmup 1s --duration 2s";

  @TempDir Path folder;
  private final SimulatedMachine machine = new SimulatedMachine(1);

  @ParameterizedTest
  @ValueSource(strings = {"ssbd=on", "thp=off"})
  void aTenthMoreCpuTakesATenthMoreNodesAtTheRateThatGivesTheShare(String arm) throws Exception {
    Summary summary = machine.run("--fleet 300@60% --setting " + arm + SHORT, folder);

    Sizing sizing = summary.sizing().get(0);
    assertThat(330L).isBetween(sizing.low(), sizing.high());
    assertThat(sizing.high() - sizing.low()).isLessThan(20);
    assertThat(sizing.measuredCpuShare()).isCloseTo(0.6, within(0.06));
    assertThat(ResultFolder.open(folder).design().workloads().get(0).rate())
        .isCloseTo(0.6 / 0.002, within(30.0));
    for (String report :
        List.of(
            Result.read(folder).toString(),
            Files.readString(folder.resolve("summary.md")),
            Files.readString(folder.resolve("report.html")))) {
      assertThat(report)
          .contains("300 nodes at 60% CPU need " + sizing.nodes() + " (" + sizing.low() + " to ");
    }
  }

  @Test
  void anotherPrimaryMetricLeavesTheAnswer() throws Exception {
    Summary summary =
        machine.run("--fleet 30@60% --metric p50Micros --setting ssbd=on" + SHORT, folder);
    assertThat(summary.comparisons().get(0).metric()).isEqualTo(Metrics.P50);
    assertThat(summary.sizing().get(0).nodes()).isBetween(33L, 34L);
  }

  @Test
  void anArmThatFillsTheCpusGetsNoNumber() throws Exception {
    machine.factor = 1.3;
    assertThat(machine.run("--fleet 30@80% --setting ssbd=on" + SHORT, folder).sizing())
        .singleElement()
        .satisfies(sizing -> assertThat(sizing.nodes()).isNull());
  }

  @Test
  void aDoubtWithholdsTheNumber() throws Exception {
    assertThat(
            machine
                .run("--fleet 30@60% --setting ssbd=on --rounds 3 --warmup 0s", folder)
                .sizing()
                .get(0)
                .withheld())
        .contains("cold");
  }

  @Test
  void aServerWhoseCpuTimeIsUnknownIsRefused() {
    machine.idle = true;
    assertThatThrownBy(() -> machine.run("--fleet 30@60% --setting ssbd=on" + SHORT, folder))
        .hasMessageContaining("--pid");
  }

  @Test
  void aShareThatTheLoadCannotReachIsSaidToBeSo() {
    machine.cpus = "0-3";
    assertThatThrownBy(() -> machine.run("--fleet 30@60% --setting ssbd=on" + SHORT, folder))
        .hasMessageContaining("uses only 25% of its CPUs");
  }

  @ParameterizedTest
  @CsvSource({
    "30, as 30@60%",
    "30@99%, from 5% to 90%",
    "0@50%, --fleet",
    "30@60% --rate 100, not both",
    "30@60% --setting cpus=0, the same CPUs",
    "'30@60% --parameter phases=0,0', runs in phases"
  })
  void aQuestionWithoutAnAnswerIsRefused(String flags, String message) {
    assertThatThrownBy(() -> machine.run("--setting ssbd=on --fleet " + flags, folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void theCapacitiesOfArmsAreCompared() throws Exception {
    machine.factor = 1.25;
    Summary summary = machine.run(CAPACITY + " --setting ssbd=on", folder);

    Ratio cost = summary.comparisons().get(0);
    assertThat(0.8).isBetween(cost.low(), cost.high());
    assertThat(Result.read(folder).comparison("ssbd=on").sentence())
        .containsPattern("costs \\d+% of capacity");
    assertThat(summary.arms().get(0).metrics().get(Metrics.CAPACITY)).isBetween(430.0, 520.0);
    assertThatThrownBy(
            () -> machine.run(CAPACITY + " --setting ssbd=on --rate 10", folder.resolve("paced")))
        .hasMessageContaining("takes no --rate");
  }

  /** Sound 95% intervals miss more than 3 times in 20 with a chance of under 2%. */
  @Test
  @Tag("extended")
  void theIntervalsOfSearchesHoldTheTruth() throws Exception {
    int misses = 0;
    for (int seed = 1; seed <= 20; seed++) {
      Ratio control =
          new SimulatedMachine(seed)
              .run(CAPACITY + " --setting none", folder.resolve("run" + seed))
              .comparisons()
              .get(0);
      misses += control.low() < 1 && control.high() > 1 ? 0 : 1;
    }
    assertThat(misses).isLessThanOrEqualTo(3);
  }
}
