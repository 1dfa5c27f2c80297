package io.kerneltoll.internal.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.kerneltoll.Verdict;
import io.kerneltoll.internal.result.Summary;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each schedule on a simulated server whose cost is put where a method might miss it. */
@EnabledOnOs(OS.LINUX)
class KnownTruthsTest {
  @TempDir Path folder;
  private final SimulatedMachine machine = new SimulatedMachine(3);

  private Summary.Ratio measure(Place place, String flags) throws Exception {
    machine.place = place;
    machine.factor = 1.3;
    return machine.run("--setting ssbd=on " + flags, folder).comparisons().get(0);
  }

  @ParameterizedTest
  @CsvSource({
    "REQUEST,2,crossover",
    "REQUEST,2,interleaved",
    "REQUEST,2,sequential",
    "REQUEST,30,crossover",
    "REQUEST,30,interleaved",
    "REQUEST,30,sequential",
    "STALLS,2,crossover",
    "STALLS,2,interleaved",
    "STALLS,2,sequential",
    "BACKGROUND,2,crossover",
    "BACKGROUND,2,interleaved",
    "BACKGROUND,2,sequential",
    "LINGERING,2,crossover"
  })
  void theBiasIsUnderAFifthOfTheEffectAndTheIntervalHoldsIt(
      Place place, long requestMillis, String schedule) throws Exception {
    machine.requestNanos = requestMillis * 1_000_000;
    Summary.Ratio found = measure(place, "--rounds 12 --duration 8s --schedule " + schedule);
    double truth = place.throughputRatio(machine.factor);
    Truths.assertHeld(truth, found, 13);
    assertThat(found.ratio()).isCloseTo(truth, within((1 - truth) / 5));
    assertThat(found.verdict()).isEqualTo(Verdict.COSTS);
  }

  @Test
  void anOperationThatOutlastsTheLeadInInOneArmGivesThatArmNoHeadStart() throws Exception {
    machine.requestNanos = 10_500_000;

    Summary.Ratio found =
        measure(Place.REQUEST, "--rounds 40 --duration 2s --schedule interleaved --concurrency 1");

    assertThat(found.ratio()).isCloseTo(1 / machine.factor, within(0.01));
  }

  @Test
  void backgroundWorkThatCannotBeChargedIsNeverCalledFree() throws Exception {
    machine.showsBytes = false;
    Summary.Ratio found = measure(Place.BACKGROUND, "--rounds 20 --duration 8s");
    assertThat(found.verdict()).isNull();
    assertThat(found.withheld()).contains("compacting", "--schedule interleaved");
  }

  @Test
  void slicesThatAreTooShortForTheStatementsGiveNoVerdict() throws Exception {
    machine.requestNanos = 30_000_000;
    assertThat(measure(Place.REQUEST, "--rounds 4 --slice 50ms").withheld()).contains("--slice");
  }
}
