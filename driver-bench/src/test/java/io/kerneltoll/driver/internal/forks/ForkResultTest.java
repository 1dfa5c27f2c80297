package io.kerneltoll.driver.internal.forks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.base.stats.Better;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.tools.compare.JmhResults;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.annotations.Mode;

/** What is made of a fork's iterations, on made-up counters. */
class ForkResultTest {
  private static final Iterations ITERATIONS =
      new Iterations(1, Duration.ofSeconds(1), 3, Duration.ofSeconds(1));
  private static final Subject SUBJECT =
      new Subject("b", "b", Mode.Throughput, ITERATIONS, new Subject.Shape(1, 1, 1, 1), List.of());

  /** A second with 1,000 operations. */
  private static Sample turn(double requests, double compilerMicros, double serverCompilerMicros) {
    return ForkResult.sample(
        1_000_000_000,
        1000,
        new Counts(
            Map.of(
                "requests",
                requests,
                Counts.CPU,
                50_000 + compilerMicros,
                Counts.COMPILER,
                compilerMicros),
            Map.of()),
        Map.of("server", new Counts(Map.of(Counts.COMPILER, serverCompilerMicros), Map.of())));
  }

  private static ForkResult fork(Sample... turns) {
    return new ForkResult(
        new JmhResults.Figures(
            "throughput", Map.of("throughput", 1000.0, "misses", 5.0), Map.of("misses", "unknown")),
        ITERATIONS,
        List.of(turns),
        Map.of(),
        true,
        List.of());
  }

  @Test
  void neitherTheTearDownNorTheCompilerIsChargedToTheOperations() {
    ForkResult fork = fork(turn(2000, 9000, 0), turn(2000, 0, 0), turn(7777, 0, 0));
    Sample counted = fork.measurement("a", Map.of()).timed();

    assertThat(counted.client().orZero("requests") / counted.operations()).isEqualTo(2);
    assertThat(counted.client().orZero(Counts.CPU) / counted.operations()).isEqualTo(50);
    assertThat(fork.steady("requests")).isTrue();
    assertThat(fork(turn(900, 0, 0), turn(700, 0, 0), turn(500, 0, 0)).steady("requests"))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "throughput, 0, 0, false", "throughput, 300000, 0, true", "throughput, 0, 300000, true",
    "clientCpuMicrosPerOp, 300000, 0, true", "clientCpuMicrosPerOp, 0, 300000, false",
        "clientRequestsPerOp, 900000, 900000, false"
  })
  void aBusyCompilerMattersToTheMetricsThatItCanChange(
      String metric, double client, double server, boolean cold) {
    Sample turn = turn(1000, client, server);

    assertThat(new Question(metric, null).isCold(SUBJECT, fork(turn, turn, turn))).isEqualTo(cold);
  }

  @Test
  void aBenchmarksOwnCounterNeedsItsDirection() {
    ForkResult fork = fork(turn(1000, 0, 0));

    assertThatThrownBy(() -> new Question("misses", null).checked(SUBJECT, fork))
        .hasMessageContaining("--better");
    assertThatThrownBy(() -> new Question("mises", null).checked(SUBJECT, fork))
        .hasMessageContaining("Did you mean 'misses'");
    assertThat(new Question("misses", Better.HIGHER).checked(SUBJECT, fork).directions(fork))
        .containsEntry("better:misses", "higher");
  }
}
