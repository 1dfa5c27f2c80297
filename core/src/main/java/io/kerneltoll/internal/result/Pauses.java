package io.kerneltoll.internal.result;

import io.kerneltoll.internal.base.counter.Counts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes the luck out of where a shared JVM's collector pauses fall. All arms fill the heap, so each
 * owes the round's pauses in proportion to its operations, and those that it missed are added at
 * the mean length of earlier rounds'. On average that adds nothing. An arm's own pauses count in
 * full, so a setting that makes them longer is still seen.
 */
public final class Pauses {
  private static final String TURNS = Counts.GAUGE + "turnsWithPausesCounted";
  private static final String COUNT = Counts.GAUGE + "pauses";
  private static final String MICROS = Counts.GAUGE + "pausedMicros";

  /** How far a silence may differ from the collector's CPU time, and still be its pause. */
  private static final double ALIKE = 2;

  /** A turn counts one pause at most, so they must be too rare to come in twos. */
  private static final double RARE = 1.0 / 3;

  private Counts earlier = Counts.NONE;

  /**
   * Notes whether a pause fell in the measured part of one turn. Only for arms that leave as much
   * garbage for each operation, as those of kernel settings do.
   */
  public static Sample counted(Sample turn) {
    double silence = turn.silenceMicros();
    Map<String, Counts> servers = new LinkedHashMap<>(turn.servers());
    servers.replaceAll(
        (name, counts) -> {
          double collecting = counts.orZero(Counts.COLLECTING);
          boolean paused = silence < ALIKE * collecting && collecting < ALIKE * silence;
          return counts.plus(
              new Counts(
                  paused ? Map.of(TURNS, 1.0, COUNT, 1.0, MICROS, silence) : Map.of(TURNS, 1.0),
                  Map.of()));
        });
    return new Sample(turn.tally(), servers, turn.loaders());
  }

  /** For each arm of the next round, by how much its time is to be multiplied. */
  double[] factors(List<Sample> round) {
    Counts all = round.stream().map(Sample::server).reduce(Counts.NONE, Counts::plus);
    double ok = round.stream().mapToDouble(each -> each.tally().ok()).sum();
    double seen = earlier.orZero(COUNT);
    double length =
        seen > 0 && seen < RARE * earlier.orZero(TURNS) ? earlier.orZero(MICROS) / seen : 0;
    earlier = earlier.plus(all);
    return round.stream()
        .mapToDouble(
            each -> {
              double owed = all.orZero(COUNT) * each.tally().ok() / Math.max(1, ok);
              double added = (owed - each.server().orZero(COUNT)) * length;
              return 1 + added / Math.max(1, each.tally().elapsedNanos() / 1e3);
            })
        .toArray();
  }
}
