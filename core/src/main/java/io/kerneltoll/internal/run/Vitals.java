package io.kerneltoll.internal.run;

import io.kerneltoll.BadInputException;
import io.kerneltoll.RunFailedException;
import io.kerneltoll.internal.base.counter.Counts;
import io.kerneltoll.internal.result.Sample;
import io.kerneltoll.internal.site.NodeControl;
import io.kerneltoll.internal.spec.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Ends a run whose server has died, does no work, or answers nothing rightly. */
final class Vitals {
  /** Turns in a row without one success, after which the run is given up. */
  private static final int BARREN_TURNS = 3;

  /** Less CPU than any server needs for an operation. */
  private static final double LEAST_MICROS = 0.1;

  private final WorkloadRun run;
  private final NodeControl server;
  private int barren;

  interface Step<T> {
    T take() throws IOException, InterruptedException;
  }

  Vitals(WorkloadRun run, NodeControl server) {
    this.run = run;
    this.server = server;
  }

  void requireAlive() throws IOException, InterruptedException {
    Optional<String> failure = server.failure();
    if (failure.isPresent()) {
      throw new RunFailedException(failure.get());
    }
  }

  /** A dying server drops its connections a moment before its exit can be seen. */
  void requireSurvival() throws IOException, InterruptedException {
    for (int wait = 0; wait < 20; wait++) {
      requireAlive();
      run.progress.clock().sleep(Duration.ofMillis(100));
    }
  }

  /** Whatever goes wrong, a dead server is the better explanation. */
  <T> T explained(Step<T> step) throws IOException, InterruptedException {
    try {
      return step.take();
    } catch (IOException e) {
      requireSurvival();
      throw new IOException("Cannot control the server of " + run.resolved.targetName(), e);
    }
  }

  /** A server that answers uses CPU, so processes that use none are not the server. */
  void requireWork(Sample sample) {
    Double micros = sample.server().values().get(Counts.CPU);
    if (micros != null
        && micros < LEAST_MICROS * sample.operations()
        && run.resolved.description().has(Options.PID)) {
      throw new BadInputException(
          "The processes of --pid did no work while "
              + run.resolved.targetName()
              + " answered "
              + Math.round(sample.operations())
              + " operations, so they are not its server. Name the server's own process.");
    }
  }

  /** Hears of each turn of an experiment, which ends if nothing succeeds any more. */
  void requireSuccess(Sample sample) {
    barren = sample.operations() == 0 ? barren + 1 : 0;
    if (sample.tally().gaveUp() || barren >= BARREN_TURNS) {
      throw new RunFailedException(
          "The run is invalid: no operation of "
              + run.load.label()
              + " succeeds. The first problem: "
              + sample.tally().problemForTerminal());
    }
  }
}
