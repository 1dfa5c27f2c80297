package io.kerneltoll.internal.run;

import static java.util.Objects.requireNonNull;

import io.kerneltoll.RunFailedException;
import io.kerneltoll.internal.base.stats.Estimate;
import io.kerneltoll.internal.load.Clock;
import io.kerneltoll.internal.load.LoaderLostException;
import io.kerneltoll.internal.result.Round;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives arms their turns in a balanced random order, round after round. */
public final class Rig {
  private static final int LOST_LOADER_TRIES = 3;

  private final String name;
  private final long seed;
  private final int arms;
  private final Progress progress;
  private final Clock clock;
  private final long started;
  private boolean unpaired;

  /** Where the rounds go. */
  public interface Ledger {
    /** Takes the number of rounds that a budget allows, whenever that changes. */
    default void planned(int rounds) throws IOException {}

    void add(List<Round> rounds) throws IOException;

    /** How many rounds the question needs in all, going by those that it has. */
    default int needed(int done) {
      return Integer.MAX_VALUE;
    }

    /** What progress adds to a round's number. */
    default String standing() {
      return "";
    }
  }

  /**
   * How long to go on.
   *
   * @param done the rounds that an earlier start took
   * @param rounds in all; null to take as many as fit the budget, going by their duration
   * @param later how many more such parts follow, for the time that is left
   */
  public record Length(int done, @Nullable Integer rounds, Duration budget, int later) {}

  /** The budget counts from now. With the seed, the name decides the order. */
  public Rig(String name, long seed, int arms, Progress progress) {
    this(name, seed, arms, progress, progress.clock().nanos());
  }

  /** The same from an earlier time on the clock, which is booked to the first round. */
  public Rig(String name, long seed, int arms, Progress progress, long started) {
    this.name = name;
    this.seed = seed;
    this.arms = arms;
    this.progress = progress;
    clock = progress.clock();
    this.started = started;
  }

  /** Takes the rounds, and closes the taker. */
  public void run(TurnTaker taker, Length length, Ledger ledger)
      throws IOException, InterruptedException {
    try (taker) {
      taker.start();
      Integer rounds = length.rounds();
      long booked = started;
      for (int number = length.done() + 1; rounds == null || number <= rounds; number++) {
        progress.doing(
            name
                + ": round "
                + number
                + (rounds == null ? "" : " of " + rounds)
                + ledger.standing());
        long roundStarted = clock.nanos();
        List<String> warnings = new ArrayList<>();
        List<Round> taken = retried(taker, number, warnings);
        long now = clock.nanos();
        Duration usual = Duration.ofNanos(now - roundStarted).minus(taker.extra());
        double seconds = (now - booked) / 1e9 / taken.size();
        booked = now;
        ledger.add(taken.stream().map(round -> round.completed(seconds, warnings)).toList());
        if (length.rounds() == null) {
          Duration left = length.budget().minusNanos(now - started).minus(taker.extra());
          int fit = (int) Math.max(Estimate.FEWEST_ROUNDS, number + left.dividedBy(usual));
          // A turn that is left over in one round is mirrored in the next.
          fit -= unpaired && fit > Estimate.FEWEST_ROUNDS + 1 ? fit % 2 : 0;
          int planned = Math.max(number, Math.min(fit, ledger.needed(number)));
          if (rounds == null || rounds != planned) {
            rounds = planned;
            ledger.planned(planned);
          }
        }
        Duration here = usual.multipliedBy(requireNonNull(rounds) - number);
        progress.expect(here.plus(here.plusNanos(now - started).multipliedBy(length.later())));
      }
    }
  }

  private List<Round> retried(TurnTaker taker, int number, List<String> warnings)
      throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        if (attempt > 1) {
          taker.close();
          taker.start();
        }
        return round(taker, number);
      } catch (LoaderLostException e) {
        if (attempt == LOST_LOADER_TRIES) {
          throw new RunFailedException(
              "Round " + number + " lost a loader " + attempt + " times: " + e.getMessage(), e);
        }
        String warning =
            "Round " + number + " of " + name + " was void and was run again: a loader was lost.";
        warnings.add(warning);
        progress.say(warning + " " + e.getMessage());
      }
    }
  }

  private List<Round> round(TurnTaker taker, int number) throws IOException, InterruptedException {
    Order order = new Order(seed, name, number, arms);
    int each = taker.beginRound(number, order);
    unpaired = each % 2 == 1;
    for (int arm : order.turns(each)) {
      taker.take(arm);
      progress.remind();
    }
    return taker.endRound(order);
  }
}
