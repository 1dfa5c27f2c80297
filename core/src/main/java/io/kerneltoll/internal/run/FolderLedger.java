package io.kerneltoll.internal.run;

import io.kerneltoll.internal.base.stats.Precision;
import io.kerneltoll.internal.result.Analysis;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.result.Round;
import io.kerneltoll.internal.spec.Options;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a workload's rounds in the result folder, and follows the width that they give. */
final class FolderLedger implements Rig.Ledger {
  private final WorkloadRun run;
  private final ResultFolder folder;
  private final @Nullable Precision precision;
  private final @Nullable Analysis analysis;
  private OptionalDouble halfWidth = OptionalDouble.empty();

  FolderLedger(WorkloadRun run, ResultFolder folder) {
    this.run = run;
    this.folder = folder;
    precision = run.resolved.description().find(Options.PRECISION).map(Precision::new).orElse(null);
    analysis = precision == null ? null : folder.analysis();
  }

  /** Records a choice that was made during the run, and tells the user of its notes. */
  void update(Design.Load load, String... notes) throws IOException {
    run.design = load;
    folder.update(folder.design().with(load, notes));
    Stream.of(notes).forEach(run.progress::say);
    if (analysis != null) {
      analysis.redesign(folder.design());
    }
  }

  @Override
  public void planned(int rounds) throws IOException {
    update(run.design.withRounds(rounds));
  }

  @Override
  public void add(List<Round> rounds) throws IOException {
    for (Round round : rounds) {
      folder.add(round);
      if (analysis != null) {
        analysis.add(round);
        halfWidth = analysis.halfWidth(run.load.label());
      }
    }
  }

  /** More rounds do not help a comparison that has no interval after the first few. */
  @Override
  public int needed(int done) {
    return analysis == null ? Integer.MAX_VALUE : analysis.roundsNeeded(run.load.label(), done);
  }

  @Override
  public String standing() {
    return halfWidth.isEmpty() ? "" : ", ±" + width() + " so far";
  }

  private String width() {
    return String.format(Locale.ROOT, "%.1f%%", 100 * halfWidth.orElseThrow());
  }

  /** Notes a precision that the budget did not allow. */
  void finish() throws IOException {
    if (precision != null && halfWidth.orElse(0) > precision.wanted()) {
      update(
          run.design,
          "The budget ended with "
              + run.load.label()
              + " at ±"
              + width()
              + ", short of the precision that was asked for.");
    }
  }
}
