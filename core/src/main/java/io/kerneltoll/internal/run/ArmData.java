package io.kerneltoll.internal.run;

import static java.util.Objects.requireNonNull;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.base.text.Secrets;
import io.kerneltoll.internal.setting.Arm;
import io.kerneltoll.internal.setting.Assignment;
import io.kerneltoll.internal.setting.DataSetting;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.internal.spec.Versions;
import io.kerneltoll.spi.Endpoint;
import io.kerneltoll.spi.Target;
import io.kerneltoll.spi.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives each arm its data. It is prepared once for each version, and a copy is changed by each
 * script. A server that is not ours cannot be copied, so there each station gets a schema of its
 * own.
 */
final class ArmData {
  private final WorkloadRun run;

  /** What the schema was like after the script, by template. */
  private final Map<String, String> schemas = new HashMap<>();

  private boolean prepared;

  ArmData(WorkloadRun run) {
    this.run = run;
  }

  /** Refuses a script that cannot be read, or a workload that it cannot be applied to. */
  static void check(ResolvedDescription resolved) {
    if (!DataSetting.SQL.usedBy(resolved.arms())) {
      return;
    }
    Dialect dialect = dialect(resolved);
    resolved.arms().forEach(arm -> DataSetting.SQL.of(arm).map(Path::of).ifPresent(dialect::check));
    for (ResolvedDescription.Load load :
        resolved.fresh() ? List.<ResolvedDescription.Load>of() : resolved.loads()) {
      if (!load.plan().optionSettings().contains("driver.")) {
        throw new BadInputException(
            "On a server that Kerneltoll did not start, sql= works on copies of the tables, and "
                + load.label()
                + " cannot be pointed at those. Use a target that Kerneltoll starts.");
      }
      var unused = dialect.onCopy(load.request(), Dialect.COPY_PREFIX + 0);
    }
  }

  private static Dialect dialect(ResolvedDescription resolved) {
    return Dialect.of(resolved.target().protocol())
        .orElseThrow(
            () ->
                new BadInputException(
                    "The setting sql needs the module kerneltoll-driver-bench on the class path."));
  }

  /** The arms without a script then get the same upkeep as those with one. */
  private boolean scripted() {
    return DataSetting.SQL.usedBy(run.resolved.arms());
  }

  /** The name of an arm's data before its script. */
  private String loaded(Arm arm) {
    return "version-" + position(DataSetting.VERSION, arm);
  }

  /** The name of the data that an arm is measured on. */
  private String changed(Arm arm) {
    return loaded(arm) + (scripted() ? "-script-" + position(DataSetting.SQL, arm) : "");
  }

  private int position(DataSetting setting, Arm arm) {
    return run.resolved.arms().stream().map(setting::of).toList().indexOf(setting.of(arm));
  }

  /** See {@link WorkloadRun#twin}. */
  Station twin(Arm arm) throws IOException, InterruptedException {
    if (run.resolved.fresh() && run.resolved.can(Target.Capability.COPYABLE_DATA)) {
      // No other difference between the arms has a part in making the data.
      List<Assignment> common = Arm.common(run.resolved.arms()).assignments();
      Arm plain =
          new Arm(
              arm.name(),
              arm.assignments().stream()
                  .filter(each -> each.applier() == Setting.Applier.DATA || common.contains(each))
                  .toList());
      for (String template : List.of(loaded(arm), changed(arm))) {
        if (!run.site.hasTemplate(template)) {
          try (Station station = start(List.of(plain), template)) {
            station.keepAsTemplate(template);
          }
        }
      }
    }
    return station(List.of(arm));
  }

  /** See {@link WorkloadRun#station}. Arms that share a station have the same data. */
  Station station(List<Arm> arms) throws IOException, InterruptedException {
    return start(arms, changed(arms.get(0)));
  }

  private Station start(List<Arm> arms, String wanted) throws IOException, InterruptedException {
    Arm arm = arms.get(0);
    boolean fresh = run.resolved.fresh();
    boolean ready =
        fresh ? run.site.hasTemplate(wanted) : prepared && !run.resolved.uses(Setting.Applier.DATA);
    Use use = new Use(arm, ready ? wanted : loaded(arm));
    Station station = Station.start(run, arms, use);
    try {
      if (!ready && !(fresh && run.site.hasTemplate(use.template))) {
        run.progress.sayOnce(
            "Preparing the data of "
                + run.load.label()
                + DataSetting.VERSION
                    .of(arm)
                    .map(version -> " on " + Secrets.redact(version))
                    .orElse(""));
        use.copy(station.endpoint());
        station.prepare();
        prepared = true;
      }
      if (!ready && !wanted.equals(loaded(arm))) {
        use.change(station.endpoint());
        station.settle();
      }
      return station;
    } catch (IOException | InterruptedException | RuntimeException e) {
      station.close();
      throw e;
    }
  }

  /** One station's data. Closing it drops a copy on the user's server. */
  final class Use implements AutoCloseable {
    private final Arm arm;
    private final String template;
    private final @Nullable String namespace;
    private Dialect.@Nullable Data copy;

    private Use(Arm arm, String template) {
      this.arm = arm;
      this.template = template;
      // Not from the seed: two runs with the same one must not meet.
      namespace =
          scripted() && !run.resolved.fresh()
              ? Dialect.COPY_PREFIX + HexFormat.of().toHexDigits(new SecureRandom().nextLong())
              : null;
    }

    String template() {
      return template;
    }

    /** The workload, pointed at the data. */
    Workload.Request request() {
      return namespace == null
          ? run.load.request()
          : dialect(run.resolved).onCopy(run.load.request(), namespace);
    }

    private void copy(Endpoint endpoint) {
      if (namespace != null) {
        run.progress.sayOnce(
            "In each round every arm gets a copy of the tables in "
                + Dialect.COPY_PREFIX
                + "*, which is dropped afterwards. Only kill -9 leaves one behind.");
        copy = new Dialect.Data(run.load.request(), endpoint, namespace);
        run.warnings.addAll(dialect(run.resolved).copy(copy));
      }
    }

    private void change(Endpoint endpoint) throws InterruptedException {
      Optional<String> script = DataSetting.SQL.of(arm);
      script.ifPresent(name -> run.progress.sayOnce("Applying " + name));
      schemas.put(
          changed(arm),
          dialect(run.resolved)
              .change(
                  new Dialect.Data(run.load.request(), endpoint, namespace),
                  script.map(Path::of).orElse(null)));
    }

    /** The state of the settings that chose it, given what the server says that it is. */
    Map<String, String> readBack(@Nullable String version) {
      Map<String, String> state = new HashMap<>();
      if (DataSetting.VERSION.usedBy(run.resolved.arms())) {
        state.put(
            DataSetting.VERSION.name(),
            Versions.readBack(run.resolved.description(), arm, version));
      }
      if (scripted()) {
        state.put(DataSetting.SQL.name(), "schema " + requireNonNull(schemas.get(changed(arm))));
      }
      return state;
    }

    @Override
    public void close() {
      Dialect.Data made = copy;
      copy = null;
      if (made == null) {
        return;
      }
      boolean interrupted = Thread.interrupted();
      try {
        dialect(run.resolved).drop(made);
      } catch (RuntimeException e) {
        run.progress.say(
            "The copy "
                + namespace
                + " could not be dropped, so drop it yourself: "
                + e.getMessage());
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }
}
