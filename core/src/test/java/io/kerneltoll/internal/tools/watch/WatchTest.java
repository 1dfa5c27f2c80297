package io.kerneltoll.internal.tools.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.kerneltoll.BadInputException;
import io.kerneltoll.RunFailedException;
import io.kerneltoll.Verdict;
import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.host.Host;
import io.kerneltoll.internal.base.process.LocalMachine;
import io.kerneltoll.internal.report.ConsoleReport;
import io.kerneltoll.internal.result.Census;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.result.Summary;
import io.kerneltoll.internal.result.Usage;
import io.kerneltoll.internal.run.Runner;
import io.kerneltoll.internal.setting.Settings;
import io.kerneltoll.internal.spec.Arguments;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real rig and judge on a simulated server, in simulated time. */
class WatchTest {
  @TempDir Path folder;
  private SimulatedServer server = new SimulatedServer(1);
  private Path out;

  private static Description description(String options) {
    Arguments arguments = new Arguments();
    arguments.add("pid", "4242");
    for (String option : options.split(" ", -1)) {
      String[] pair = option.split("=", 2);
      arguments.add(pair[0], pair.length > 1 ? pair[1] : "true");
    }
    return arguments.description();
  }

  private Host host(String... vulnerabilities) throws IOException {
    Path root = Files.createTempDirectory(folder, "host");
    Path files = Files.createDirectories(root.resolve("sys/devices/system/cpu/vulnerabilities"));
    Files.writeString(
        Files.createDirectory(root.resolve("proc")).resolve("cpuinfo"),
        "processor\t: 0\nflags\t\t: fpu pcid\n");
    for (String each : vulnerabilities) {
      Files.writeString(files.resolve(each.split("=", 2)[0]), each.split("=", 2)[1]);
    }
    return Host.read(new LocalMachine(root));
  }

  private Summary watch(String options, String... vulnerabilities) throws Exception {
    WatchPlan plan =
        WatchPlan.of(
            description("allow-attach " + options).over(Description.EMPTY.with(Options.SEED, 7L)),
            Watch.USUAL_LIMIT);
    out = Files.createTempDirectory(folder, "out");
    Watch.run(
        plan,
        plan.design("server", server.counts),
        server,
        host(vulnerabilities),
        out,
        server.clock,
        line -> {});
    assertThat(server.state).isEmpty();
    return ResultFolder.open(out).result().summary();
  }

  @Test
  void aKnownCostIsFoundPerSecondAndPerOperationAndSizesAFleet() throws Exception {
    server.factor = 1.08;
    server.counts = true;
    Summary summary = watch("setting=ssbd=on budget=60s fleet=30@60%");
    Summary.Ratio ratio = summary.comparisons().get(0);
    assertThat(ratio.metric()).isEqualTo("serverCpuPerSecond");
    assertThat(ratio.verdict()).isEqualTo(Verdict.COSTS);
    assertThat(1.08).isBetween(ratio.low(), ratio.high());
    assertThat(summary.details())
        .filteredOn(each -> each.metric().equals("serverCpuMicrosPerOp"))
        .singleElement()
        .satisfies(each -> assertThat(each.ratio()).isCloseTo(1.08, within(0.001)));
    assertThat(summary.sizing().get(0).nodes()).isEqualTo(33);
    assertThat(summary.sizing().get(0).cpuShare())
        .as("the share that was seen")
        .isCloseTo(0.05, within(0.005));
    assertThat(server.clock.nanos() / 1e9).isBetween(55.0, 61.0);
  }

  @Test
  void quietSpellsDoNotDiluteTheCost() throws Exception {
    server.factor = 1.2;
    server.traffic = second -> second % 20 < 8 ? 6000 : 0;
    Summary summary = watch("setting=ssbd=on budget=3m");
    assertThat(summary.complete()).isTrue();
    assertThat(summary.comparisons().get(0).ratio()).isCloseTo(1.2, within(0.03));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void trafficThatComesInBurstsOrDoublesRaisesFewFalseAlarmsAndNoAbort(boolean bursty)
      throws Exception {
    int alarms = 0;
    for (int seed = 0; seed < 20; seed++) {
      server = new SimulatedServer(seed);
      server.traffic =
          bursty ? second -> second % 0.9 < 0.3 ? 6000 : 100 : second -> 2000 * (1 + second / 20);
      Summary summary = watch("setting=none budget=20s seed=" + seed);
      assertThat(summary.complete()).isTrue();
      alarms +=
          summary.comparisons().get(0).low() > 1 || summary.comparisons().get(0).high() < 1 ? 1 : 0;
    }
    assertThat(alarms).isLessThanOrEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"false, CPU per second", "true, CPU per operation"})
  void anArmThatIsFarWorseEndsTheWatchWithinSecondsAndGetsNoVerdict(
      boolean clientsWait, String cost) throws Exception {
    server.factor = 1.8;
    server.clientsWait = clientsWait;
    server.counts = clientsWait;
    Summary summary = watch("setting=ssbd=on budget=10m");
    assertThat(server.clock.nanos() / 1e9).isLessThan(4);
    assertThat(summary.complete()).isFalse();
    assertThat(summary.comparisons().get(0).verdict()).isNull();
    assertThat(String.join(" ", summary.warnings()))
        .contains("--abort-if-worse", cost)
        .doesNotContain("--resume");
  }

  @Test
  void anArmJustOverTheLimitEndsItToo() throws Exception {
    server.factor = 1.28;
    assertThat(watch("setting=ssbd=on budget=10m").complete()).isFalse();
    assertThat(server.clock.nanos() / 1e9).isLessThan(60);
  }

  @Test
  void anIdleServerIsNotTouched() {
    server.traffic = second -> 0;
    assertThatThrownBy(() -> watch("setting=ssbd=on"))
        .isInstanceOf(RunFailedException.class)
        .hasMessageContaining("no traffic");
    assertThat(server.attached).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "30000, 0, 0, , false",
    "30000, 0, 0, G1, true",
    "500000, 470000, 0, G1, true",
    "500000, 0, 5, G1, true",
    "5000, 0, 100, , false"
  })
  void housekeepingIsNoTrafficAndLightTrafficIs(
      double cpu, double compiler, double operations, String collector, boolean idle) {
    Sample second =
        Sample.watched(
            new Counts(Map.of(Counts.CPU, cpu, Counts.COMPILER, compiler), Map.of()),
            1e6,
            operations);
    assertThat(
            new Usage(second, collector == null ? Map.of() : Map.of("collector", collector)).idle())
        .isEqualTo(idle);
  }

  @Test
  void trafficThatStopsAtOnceGivesNoVerdictEither() {
    server.traffic = second -> second < 3 ? 2000 : 0;
    assertThatThrownBy(() -> watch("setting=ssbd=on budget=20s"))
        .hasMessageContaining("no traffic");
    assertThat(ResultFolder.open(out).result().summary().comparisons())
        .allMatch(ratio -> ratio.verdict() == null);
  }

  @Test
  void aCostThatClientsAbsorbByWaitingIsNotCalledNegligible() throws Exception {
    server.factor = 1.1;
    server.clientsWait = true;
    server.counts = true;
    assertThat(watch("setting=ssbd=on budget=60s").comparisons().get(0).withheld())
        .contains("traffic changed", "--metric");
    assertThat(
            watch("setting=ssbd=on budget=60s metric=serverCpuMicrosPerOp")
                .comparisons()
                .get(0)
                .verdict())
        .isEqualTo(Verdict.COSTS);
  }

  @Test
  void onFullCpusWithoutACountItStopsEarlyAndSaysWhy() throws Exception {
    server.machineIdle = 0.02;
    assertThat(watch("setting=ssbd=on budget=10m").comparisons().get(0).withheld())
        .contains("CPUs were full", "--target");
    assertThat(server.clock.nanos() / 1e9).isLessThan(10);
  }

  @Test
  void lessCpuIsAGainOnlyIfTheTrafficIsKnownToHaveStayed() throws Exception {
    server.factor = 0.8;
    assertThat(watch("setting=ssbd=on budget=20s").comparisons().get(0).withheld())
        .contains("less traffic");
    server.counts = true;
    assertThat(watch("setting=ssbd=on budget=20s").comparisons().get(0).verdict())
        .isEqualTo(Verdict.HELPS);
  }

  @Test
  void itStopsAtAPrecision() throws Exception {
    Summary.Ratio ratio = watch("setting=none precision=1.5%").comparisons().get(0);
    assertThat(Math.log(ratio.high() / ratio.low()) / 2).isBetween(0.01, 0.015);
  }

  @Test
  void withoutASettingEachActiveMitigationGetsARangeOrAReasonAndACommand() throws Exception {
    Census census =
        watch(
                "budget=10s",
                "meltdown=Mitigation: PTI",
                "mds=Mitigation: Clear CPU buffers; SMT vulnerable",
                "tsx_async_abort=Mitigation: Clear CPU buffers",
                "spectre_v2=Mitigation: Enhanced IBRS; BHI: SW loop, KVM: SW loop",
                "spec_store_bypass=Mitigation: Speculative Store Bypass disabled via prctl",
                "tsa=Not affected")
            .census();
    assertThat(census.events().get("syscalls").value()).isCloseTo(50_000, within(1.0));
    assertThat(census.mitigations())
        .extracting(Census.Toll::name)
        .containsExactly("meltdown", "mds, tsx_async_abort", "spectre_bhi", "spectre_v2");
    Census.Toll isolation = census.mitigations().get(0);
    assertThat(isolation.low()).isCloseTo(50_000 * 0.14e-6, within(1e-6));
    assertThat(isolation.high()).isCloseTo(50_000 * 1e-6, within(1e-6));
    assertThat(census.mitigations().get(3).low()).isNull();
    assertThat(
            census.mitigations().stream()
                .map(
                    toll ->
                        Settings.parse(toll.command().replaceFirst(".* ", ""))
                            .assignments()
                            .size()))
        .containsExactly(1, 2, 1, 1);
    assertThat(ConsoleReport.render(ResultFolder.open(out).result()))
        .contains(
            "meltdown may take 0.",
            "Hansen",
            "For spectre_v2 no estimate is possible",
            "boot:mds=off+boot:tsx_async_abort=off",
            "Keep the mitigations on");
  }

  @Test
  void runDoesNotResumeAWatchWithLoad() throws Exception {
    watch("setting=none budget=10s");
    assertThatThrownBy(() -> Runner.run(Description.EMPTY, out, true, line -> {}))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("kerneltoll watch");
  }

  @ParameterizedTest
  @CsvSource({
    "setting=ssbd=on, --allow-attach",
    "setting=none profile, --allow-attach",
    "allow-attach setting=client:ssbd=on, only the server's live settings",
    "allow-attach setting=server.work_mem=1GB, only the server's live settings",
    "allow-attach setting=sysctl.vm.swappiness=1, only the server's live settings",
    "setting=none target=postgres:local, starts no server",
    "setting=none setting=none, do not differ",
    "setting=none metric=p99Micros, serverCpuPerSecond",
    "fleet=3@50%, Name a --setting",
    "user=me, is for a --target"
  })
  void whatCannotBeWatchedIsRefused(String options, String message) {
    assertThatThrownBy(() -> WatchPlan.of(description(options), 0.25))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}
