package io.kerneltoll.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.kerneltoll.Verdict;
import io.kerneltoll.internal.base.process.LocalMachine;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Summary;
import io.kerneltoll.internal.setting.Cpus;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The answer is the cost to the side that a setting acts on. */
@EnabledOnOs(OS.LINUX)
class FocusTest {
  @TempDir Path folder;
  private final SimulatedMachine machine = new SimulatedMachine(1);

  @ParameterizedTest
  @CsvSource({"0.4", "0.6"})
  void aServerThatWaitsForTheLoaderIsJudgedByItsCpuAtOneRate(double loaderBusy) throws Exception {
    machine.cpus = "0-3";
    machine.loaderBusy = loaderBusy;

    Summary summary = machine.run("--setting ssbd=on --rounds 8 --duration 4s", folder);

    Summary.Ratio found = summary.comparisons().get(0);
    assertThat(found.metric()).isEqualTo("serverCpuMicrosPerOp");
    assertThat(machine.factor).isBetween(found.low(), found.high());
    assertThat(found.verdict()).isEqualTo(Verdict.COSTS);
    assertThat(summary.arms().get(1).metrics().get(Metrics.THROUGHPUT))
        .isCloseTo(summary.arms().get(0).metrics().get(Metrics.THROUGHPUT), within(1.0));
    assertThat(summary.notes()).anyMatch(note -> note.contains("is not the limit"));
    assertThat(summary.notes()).noneMatch(note -> note.contains("is lowered to"));
  }

  @Test
  void eachPhaseThatWaitsForTheLoaderIsJudgedByItsCpu() throws Exception {
    machine.cpus = "0-3";
    machine.loaderBusy = 1;

    Summary summary = machine.run("--setting ssbd=on --rounds 8 --parameter phases=2000,0", folder);

    assertThat(summary.comparisons())
        .hasSize(2)
        .allSatisfy(
            found -> {
              assertThat(found.metric()).isEqualTo("serverCpuMicrosPerOp");
              assertThat(machine.factor).isBetween(found.low(), found.high());
              assertThat(found.verdict()).isEqualTo(Verdict.COSTS);
            });
    assertThat(summary.notes())
        .anyMatch(note -> note.matches(".*part-0.* for the same work .*"))
        .anyMatch(note -> note.matches(".*part-1.* at \\d+ operations a second .*"));
    assertThat(summary.arms().get(3).metrics().get(Metrics.THROUGHPUT))
        .isCloseTo(summary.arms().get(2).metrics().get(Metrics.THROUGHPUT), within(1.0));
    assertThat(ResultFolder.open(folder).result().summary().comparisons())
        .isEqualTo(summary.comparisons());
  }

  @Test
  void aPhasesCpuTimeThatWasAskedForIsComparedAtOneRate() throws Exception {
    Summary summary =
        machine.run(
            "--setting ssbd=on --rounds 3 --parameter phases=0,0 --metric serverCpuMicrosPerOp",
            folder);

    assertThat(summary.arms())
        .hasSize(4)
        .allSatisfy(
            arm -> assertThat(arm.metrics().get(Metrics.THROUGHPUT)).isBetween(160.0, 220.0));
  }

  @Test
  void aChosenRateThatLeavesTheLoaderNoTimeIsHalvedThreeTimesAtMost() throws Exception {
    machine.cpus = "0-3";
    machine.loaderBusy = 1;

    Summary summary = machine.run("--setting ssbd=on --rounds 3", folder);

    assertThat(summary.notes()).filteredOn(note -> note.contains("is lowered to")).hasSize(3);
    assertThat(summary.arms().get(0).metrics().get(Metrics.THROUGHPUT)).isBetween(20.0, 30.0);
  }

  @Test
  void cpuTimeAtARateThatWasMissedGetsNoVerdict() throws Exception {
    String flags = "--setting ssbd=on --rounds 3 --schedule sequential --rate 520";

    Summary summary = machine.run(flags + " --metric serverCpuMicrosPerOp", folder);

    assertThat(summary.comparisons().get(0).withheld()).contains("the rate was missed");
  }

  @Test
  void throughputThatWasAskedForIsNotCalledFreeWhileTheLoaderIsTheLimit() throws Exception {
    machine.cpus = "0-3";
    machine.loaderBusy = 1;
    machine.factor = 1;

    Summary summary = machine.run("--setting ssbd=on --rounds 8 --metric throughput", folder);

    assertThat(summary.comparisons().get(0).withheld()).contains("the loader was the limit");
  }

  @Test
  void aServerThatWaitsForNeitherItsCpusNorTheLoaderIsJudgedByThroughput() throws Exception {
    machine.cpus = "0-3";
    machine.loaderBusy = 0.1;

    assertThat(machine.run("--setting ssbd=on --rounds 3", folder).comparisons().get(0).metric())
        .isEqualTo(Metrics.THROUGHPUT);
  }

  @Test
  void aServerThatIsTheLimitIsJudgedByThroughput() throws Exception {
    machine.loaderBusy = 0.6;

    assertThat(machine.run("--setting ssbd=on --rounds 3", folder).comparisons().get(0).metric())
        .isEqualTo(Metrics.THROUGHPUT);
  }

  @ParameterizedTest
  @CsvSource({"0-1,1,0,1", "0-5,1,0-3,4-5", "0-5,8,0-2,3-5"})
  void theSidesGetCpusOfTheirOwn(String cpus, int loaders, String server, String client) {
    assertThat(CpuSplit.of(Cpus.parse(cpus), loaders, machine.machine()))
        .hasValue(new CpuSplit(server, client));
  }

  @Test
  void theThreadsOfACoreStayOnOneSideAndOneCpuIsNotSplit() throws Exception {
    for (int cpu = 0; cpu < 4; cpu++) {
      Path topology =
          Files.createDirectories(folder.resolve("sys/devices/system/cpu/cpu" + cpu + "/topology"));
      Files.writeString(topology.resolve("thread_siblings_list"), cpu % 2 + "," + (cpu % 2 + 2));
    }

    assertThat(CpuSplit.of(Cpus.parse("0-3"), 1, new LocalMachine(folder)))
        .hasValue(new CpuSplit("0,2", "1,3"));
    assertThat(CpuSplit.of(Cpus.parse("2"), 1, machine.machine())).isEmpty();
  }
}
