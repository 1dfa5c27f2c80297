package io.kerneltoll.driver.internal.forks;

import io.kerneltoll.driver.internal.database.Lease;
import io.kerneltoll.driver.internal.database.Lender;
import io.kerneltoll.internal.base.process.LocalMachine;
import io.kerneltoll.internal.base.text.Secrets;
import io.kerneltoll.internal.run.CpuSplit;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.LiveSwitch;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.site.LocalSite;
import io.kerneltoll.internal.site.Mandate;
import io.kerneltoll.internal.site.NodeControl;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Targets;
import io.kerneltoll.spi.Protocol;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The servers of a trial, each started when a fork first asks. Arms share one, which stays warm,
 * unless they differ in it. Then each fork gets a fresh one.
 */
final class Databases implements AutoCloseable {
  private final Description description;
  private final ForkArms arms;
  private final Consumer<String> progress;
  private final Map<Integer, Lender> lenders = new TreeMap<>();
  private @Nullable LocalSite site;
  private @Nullable String target;
  private final boolean apart;
  private Optional<CpuSplit> split = Optional.empty();

  /** With {@code apart}, a server that it starts and its forks get CPUs of their own. */
  Databases(Description description, ForkArms arms, boolean apart, Consumer<String> progress) {
    this.apart = apart;
    this.description = description;
    this.arms = arms;
    this.progress = progress;
  }

  /** An empty keyspace or schema for an arm's fork. */
  Lease lend(int arm, Protocol protocol) throws IOException, InterruptedException {
    Lender lender = running(arm).orElse(null);
    if (lender == null) {
      if (site == null) {
        site = new LocalSite(new Mandate(arms.all(), Map.of(), false, false), progress);
      }
      if (target == null) {
        target = description.find(Options.TARGET).orElse(Lender.usualTarget(protocol));
        progress.accept("Starting " + Secrets.redact(target));
        if (apart) {
          split =
              CpuSplit.of(
                  arms.all(),
                  Targets.describe(description.with(Options.TARGET, target)).capabilities(),
                  1,
                  LocalMachine.THIS);
        }
      }
      Arm own = arms.all().get(arm);
      Map<String, String> kernel = own.perThread(Assignment.Side.SERVER);
      lender =
          Lender.start(
              site,
              new NodeControl.Request(
                  target,
                  description.targetOptions(),
                  split.map(cpus -> cpus.over(Assignment.Side.SERVER, kernel)).orElse(kernel),
                  own.values(Assignment.Side.SERVER, Setting.Applier.PROGRAM),
                  Set.of()),
              protocol,
              progress);
      lenders.put(owner(arm), lender);
    }
    return lender.lend(protocol, arms.ofSession(arm));
  }

  /** Moves a fork that has been lent something off the server's CPUs, if they are kept apart. */
  void place(Supplier<List<Long>> fork) throws IOException {
    if (split.isPresent()) {
      Map<String, String> cpus = split.get().over(Assignment.Side.CLIENT, Map.of());
      try (LiveSwitch live = LiveSwitch.of(cpus.keySet(), fork.get())) {
        live.switchTo(cpus, fork);
      }
    }
  }

  /** What the user must know of that. */
  Optional<String> placement() {
    return split.map(
        cpus ->
            "To steady their CPU time, the forks ran on CPU "
                + cpus.client()
                + " and the server on "
                + cpus.server()
                + ". Give cpus= in the baseline to place them otherwise.");
  }

  private int owner(int arm) {
    return arms.serverEach() ? arm : 0;
  }

  Optional<Lender> running(int arm) {
    return Optional.ofNullable(lenders.get(owner(arm)));
  }

  /** The target's name; empty if no fork has asked for one. */
  Optional<String> target() {
    return Optional.ofNullable(target).map(Secrets::redact);
  }

  /** Stops or continues a server that only this arm uses. */
  void setFrozen(int arm, boolean frozen) throws IOException, InterruptedException {
    if (arms.serverEach() && running(arm).isPresent()) {
      running(arm).get().node().setFrozen(frozen);
    }
  }

  /** Leaves nothing of the forks so far, which have all ended. */
  void reset() {
    if (arms.serverEach()) {
      stopAll();
    } else {
      lenders.values().forEach(Lender::clear);
    }
  }

  private void stopAll() {
    lenders.values().forEach(Lender::close);
    lenders.clear();
  }

  @Override
  public void close() {
    try {
      stopAll();
    } finally {
      if (site != null) {
        site.close();
      }
    }
  }
}
