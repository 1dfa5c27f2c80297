package io.kerneltoll.driver.internal.forks;

import io.kerneltoll.BadInputException;
import io.kerneltoll.driver.internal.database.Lender;
import io.kerneltoll.internal.base.text.Quantities;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What forks of the baseline showed of a benchmark before any round. They also warm a shared
 * server, and none of their figures is kept.
 *
 * @param subject with the iterations that its forks need
 * @param fixedCount the metric is a count that did not vary
 * @param solitary why its forks may disturb each other; empty if they can live side by side
 * @param took what the last of those forks took, from its start to its end
 */
record Pilot(
    Subject subject,
    Question question,
    boolean fixedCount,
    Optional<String> solitary,
    Duration took,
    List<String> notes) {
  /**
   * Runs forks until one is warm, or until they have taken the limit.
   *
   * @param name for their files
   */
  static Pilot fly(
      Forks forks,
      Subject asked,
      Question wanted,
      Duration limit,
      String name,
      Consumer<String> progress)
      throws IOException, InterruptedException {
    boolean brief =
        wanted.count().isPresent()
            && !forks.options().timed()
            && asked.iterations().length().compareTo(Iterations.BRIEF.length()) > 0;
    progress.accept("Trying " + asked.name());
    long started = System.nanoTime();
    ForkResult first = forks.run(brief ? asked.with(Iterations.BRIEF) : asked, 0, name);
    Optional<String> solitary = solitary(forks, first);
    forks.databases().reset();
    if (forks.arms().twoSided() && !first.borrowed()) {
      throw new BadInputException(
          asked.benchmark()
              + " does not use the --target. Connect with Database.session() or Database.dataSource().");
    }
    Question question = wanted.checked(asked, first);
    boolean fixed = question.count().filter(first::steady).isPresent();
    if (brief && fixed) {
      return new Pilot(
          asked.with(Iterations.BRIEF),
          question,
          true,
          solitary,
          Duration.ofNanos(System.nanoTime() - started),
          List.of(
              "In "
                  + asked.name()
                  + " every operation counted the same, so each fork ran for only "
                  + Quantities.format(Iterations.BRIEF.length())
                  + ". Where a count changes as a cache fills, give JMH's -wi."));
    }
    Subject kept = asked;
    Subject tried = asked;
    ForkResult last = first;
    boolean forkIsWarm = false;
    for (Duration spent = asked.iterations().length();
        question.isCold(tried, last)
            && !asked.iterations().warmup().isZero()
            && spent.compareTo(limit) < 0;
        spent = spent.plus(tried.iterations().length())) {
      // A shared server stays warm, so its needs do not lengthen the forks of the rounds.
      forkIsWarm |= !forks.arms().serverEach() && !question.forkIsCold(tried, last);
      tried = tried.with(tried.iterations().warmer(limit));
      kept = forkIsWarm ? kept : tried;
      progress.accept(
          "Code was still being compiled. Trying a warm-up of "
              + Quantities.format(tried.iterations().warmup()));
      started = System.nanoTime();
      last = forks.run(tried, 0, name);
      forks.databases().reset();
    }
    return new Pilot(
        kept,
        question,
        fixed,
        solitary,
        Duration.ofNanos(System.nanoTime() - started),
        kept.equals(asked)
            ? List.of()
            : List.of(
                "The warm-up of "
                    + asked.name()
                    + " was lengthened to "
                    + kept.iterations().warmups()
                    + " iterations, because code was still being compiled."));
  }

  /** Where each fork may take this long, they measure for more of what their warm-up has cost. */
  Pilot allowed(Duration each) {
    Iterations longer = subject.iterations().extended(took, each);
    if (fixedCount || longer.equals(subject.iterations())) {
      return this;
    }
    String note =
        "Each fork of "
            + subject.name()
            + " was measured for "
            + longer.measured()
            + " iterations, because there was time. JMH's -i sets their number.";
    return new Pilot(
        subject.with(longer),
        question,
        false,
        solitary,
        took,
        Stream.concat(notes.stream(), Stream.of(note)).toList());
  }

  private static Optional<String> solitary(Forks forks, ForkResult fork) {
    Lender lender = forks.databases().running(0).filter(any -> fork.borrowed()).orElse(null);
    if (forks.options().profiledFromOutside()) {
      return Optional.of("a profiler would count the pauses between turns");
    } else if (lender == null) {
      return Optional.of("two forks might want the same port, file or table");
    } else if (forks.arms().serverEach()) {
      return Optional.empty();
    } else if (!lender.disposable()) {
      return Optional.of("two forks might use the same table of your database");
    }
    return lender.strays().stream()
        .findFirst()
        .map(name -> "two forks would share " + name + ", which the benchmark names itself");
  }
}
