package io.kerneltoll.internal.run;

import io.kerneltoll.internal.result.Usage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows {@link Focus} through each phase's first warm-ups, and then leaves the design alone. */
final class FocusingPilot implements WorkloadRun.Pilot {
  /** The choice of a rate, and three reductions of it. */
  private static final int MOST_CHANGES = 4;

  private final WorkloadRun run;
  private final FolderLedger ledger;
  private final Map<Integer, Integer> changes = new HashMap<>();
  private final Set<Integer> settled = new HashSet<>();

  FocusingPilot(WorkloadRun run, FolderLedger ledger) {
    this.run = run;
    this.ledger = ledger;
  }

  @Override
  public boolean redesigns(int phase, Usage usage) throws IOException {
    if (settled.contains(phase)) {
      return false;
    }
    Optional<Focus.Change> change =
        changes.containsKey(phase) ? Focus.eased(run, phase, usage) : Focus.of(run, phase, usage);
    if (change.isPresent()) {
      ledger.update(change.get().design(), change.get().note());
    }
    if (change.isEmpty()
        || run.rate(phase) == 0
        || changes.merge(phase, 1, Integer::sum) == MOST_CHANGES) {
      settled.add(phase);
    }
    return change.isPresent();
  }
}
