package io.kerneltoll.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.kerneltoll.internal.result.Summary;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A crossover on a server that pauses for 200 ms after every two seconds of requests. */
@EnabledOnOs(OS.LINUX)
class CollectorPausesTest {
  @TempDir Path folder;

  private Summary.Ratio measure(long seed, int rounds, Consumer<SimulatedMachine> change)
      throws Exception {
    SimulatedMachine machine = new SimulatedMachine(seed);
    machine.pause = Duration.ofMillis(200);
    change.accept(machine);
    return machine
        .run(
            "--setting ssbd=on --duration 4s --rounds " + rounds,
            folder.resolve(seed + "-" + machine.showsCollector))
        .comparisons()
        .get(0);
  }

  @ParameterizedTest
  @CsvSource({"1.2,1", "1,2", "1.2,1.2"})
  void aCostInTheRequestsOrInThePausesIsRecovered(double requests, double pauses) throws Exception {
    Summary.Ratio found =
        measure(
            1,
            40,
            machine -> {
              machine.factor = requests;
              machine.pauseFactor = pauses;
            });

    double truth = (2000 + 200) / (2000 * requests + 200 * pauses);
    assertThat(found.ratio()).isCloseTo(truth, within((1 - truth) / 5));
  }

  @Test
  void whereThePausesFallDoesNotWidenTheInterval() throws Exception {
    Summary.Ratio seen = measure(2, 16, machine -> {});
    Summary.Ratio unseen = measure(2, 16, machine -> machine.showsCollector = false);

    assertThat(seen.high() - seen.low()).isLessThan((unseen.high() - unseen.low()) / 2);
  }

  @Test
  void intervalsStillCoverNoChange() throws Exception {
    int missed = 0;
    for (int seed = 0; seed < 20; seed++) {
      Summary.Ratio found = measure(seed, 4, machine -> machine.factor = 1);
      missed += found.low() > 1 || found.high() < 1 ? 1 : 0;
    }

    assertThat(missed).isLessThanOrEqualTo(3);
  }
}
