package io.kerneltoll.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.spec.ResolvedDescription;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The choices that are made before anything is measured. */
@EnabledOnOs(OS.LINUX)
class DesignTest {
  private final SimulatedMachine machine = new SimulatedMachine(1);

  private Design design(String flags) throws Exception {
    ResolvedDescription resolved = ResolvedDescription.of(SimulatedMachine.describe(flags));
    ScheduleChoice.requirePossible(resolved, machine);
    return Designer.design(resolved, ScheduleChoice.of(resolved, machine), false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --setting ssbd=on | crossover | switched on a running node
          --setting none | crossover | switched on a running node
          --setting client:transport=epoll | crossover | switched on a running node
          --baseline thp=off --setting thp=off+ssbd=on | crossover | switched on a running node
          --setting thp=off | interleaved | thp=off is set when a process starts
          --setting ssbd=on --setting server.a=1 | interleaved | server.a=1 is set when
          --setting client:transport=epoll --parameter traits=OTHER_PROGRAM | crossover | switched on a running node
          --setting concurrency=8 | crossover | switched on a running node
          --setting ssbd=on --can FRESH_SERVER | sequential | idle servers cannot be frozen
          --setting thp=off --port 9 | sequential | --port
          --setting ssbd=on --rate 100 | crossover | switched on a running node
          --setting ssbd=on --rate 90% | sequential | queues must have time
          --setting ssbd=on --parameter traits=DISK_BOUND | sequential | waits for the disk
          --setting ssbd=on --parameter traits=SLOW_OPERATIONS | sequential | outlast a slice
          --setting ssbd=on --parameter phases=0,0 | sequential | runs in phases
          --setting ssbd=on --can FRESH_SERVER,ATTACHABLE,SEVERAL_NODES | sequential | cluster
          --setting smt=off | sequential | whole machine
          --setting sysctl.vm.swappiness=1 | sequential | may act late
          --setting sysctl.net.ipv4.tcp_autocorking=0 | crossover | switched on a running node
          --setting governor=performance | crossover | switched on a running node
          --setting ssbd=on --schedule interleaved | interleaved | it was asked for
          """)
  void theSharpestValidScheduleIsChosenAndExplained(String flags, String schedule, String reason)
      throws Exception {
    Design design = design(flags);

    assertThat(design.schedule()).isEqualTo(schedule);
    assertThat(design.notes().get(0)).contains(reason);
  }

  @Test
  void howASettingIsSwitchedIsAskedOfTheMachine() throws Exception {
    machine.maySwitch = false;

    assertThat(design("--setting ssbd=on").schedule()).isEqualTo("interleaved");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --setting thp=off --schedule crossover | crossover schedule is not possible
          --setting ssbd=on --parameter phases=0,0 --schedule interleaved | runs in phases
          --setting thp=off --can ATTACHABLE | does not start simulated
          --setting ssbd=on --can SLOW_WARM_UP | --allow-attach
          --setting ssbd=on --loaders 4 --concurrency 2 | at least --loaders
          --setting ssbd=on --setting ssbd=ON | do not differ
          --setting jvm=-Xint | does not take the setting jvm
          """)
  void whatCannotWorkIsRefused(String flags, String message) {
    assertThatThrownBy(() -> design(flags))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "--seed 1,throughput",
    "--rate 100,p99Micros",
    "--parameter traits=GEOMETRIC_MEAN,geometricMeanMicros",
    "--rate 100 --metric P50MICROS,p50Micros"
  })
  void thePrimaryMetricFollowsTheLoad(String flags, String metric) throws Exception {
    assertThat(design("--setting ssbd=on " + flags).workloads().get(0).metric()).isEqualTo(metric);
  }

  @Test
  void aLowRateGetsTurnsLongEnoughForItsPercentile() throws Exception {
    assertThat(design("--setting ssbd=on --rate 20").workloads().get(0).duration())
        .isGreaterThanOrEqualTo(Duration.ofSeconds(25));
  }

  @Test
  void aBudgetLeavesTheRoundsOpenAndWhatWasAskedForIsKept() throws Exception {
    Design.Load load =
        design("--setting ssbd=on --budget 1m --duration 3s --slice 20ms --warmup 7s")
            .workloads()
            .get(0);

    assertThat(load.rounds()).isNull();
    assertThat(List.of(load.duration(), load.slice(), load.warmup()))
        .extracting(Duration::toMillis)
        .containsExactly(3000L, 20L, 7000L);
  }

  @Test
  void theCommandRepeatsTheRunWithItsSeed() throws Exception {
    Design design = design("--setting ssbd=on --margin 1.5% --parameter a=b c");

    assertThat(design.command())
        .isEqualTo(
            "kerneltoll run --target simulated --workload simulated -p 'a=b c' --setting ssbd=on --margin 1.5% --seed "
                + design.seed());
  }
}
