package io.kerneltoll.internal.run;

import io.kerneltoll.BadInputException;
import io.kerneltoll.RunFailedException;
import io.kerneltoll.internal.base.host.Host;
import io.kerneltoll.internal.base.process.Interruption;
import io.kerneltoll.internal.base.process.LocalMachine;
import io.kerneltoll.internal.base.process.ShellWords;
import io.kerneltoll.internal.base.text.Quantities;
import io.kerneltoll.internal.report.Reports;
import io.kerneltoll.internal.result.Design;
import io.kerneltoll.internal.result.FolderLock;
import io.kerneltoll.internal.result.JudgedResult;
import io.kerneltoll.internal.result.Metrics;
import io.kerneltoll.internal.result.ResultFolder;
import io.kerneltoll.internal.setting.Setting;
import io.kerneltoll.internal.setting.boot.PausedException;
import io.kerneltoll.internal.site.Site;
import io.kerneltoll.internal.spec.Description;
import io.kerneltoll.internal.spec.Options;
import io.kerneltoll.internal.spec.Rate;
import io.kerneltoll.internal.spec.ResolvedDescription;
import io.kerneltoll.internal.spec.Resumption;
import io.kerneltoll.internal.spec.Schedule;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs an experiment from its description to its report. */
public final class Runner {

  private final ResolvedDescription resolved;
  private final Site site;
  private final ResultFolder folder;
  private final Progress progress;
  private final Equipment equipment;

  private Runner(
      ResolvedDescription resolved,
      Site site,
      ResultFolder folder,
      Progress progress,
      Equipment equipment) {
    this.equipment = equipment;
    this.resolved = resolved;
    this.site = site;
    this.folder = folder;
    this.progress = progress;
  }

  /** A new folder's name, under {@code kerneltoll-results} in the working directory. */
  public static Path defaultFolder() {
    String name =
        LocalDateTime.now(ZoneId.systemDefault())
            .format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT));
    return IntStream.iterate(1, n -> n + 1)
        .mapToObj(n -> Path.of("kerneltoll-results", name + (n == 1 ? "" : "-" + n)))
        .filter(path -> !Files.exists(path))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Runs it, or completes the run in the folder, and writes the reports. However it ends, finished
   * rounds stay in the folder and nothing is left running.
   *
   * @throws BadInputException before any round, if the experiment is unsound or unsupported
   * @throws RunFailedException if it fails or is interrupted
   * @throws PausedException if the user must reboot before it can be resumed
   */
  public static JudgedResult run(
      Description description, Path out, boolean resume, Consumer<String> progress) {
    return Interruption.guard(() -> run(description, out, resume, progress, Equipment.REAL));
  }

  static JudgedResult run(
      Description given, Path out, boolean resume, Consumer<String> sink, Equipment equipment)
      throws IOException, InterruptedException {
    Progress progress = new Progress(equipment.clock(), sink);
    ResultFolder earlier = resume ? ResultFolder.open(out) : null;
    if (earlier != null && !earlier.design().resumable()) {
      throw new BadInputException(
          out
              + " does not come from kerneltoll run. Repeat its own command: "
              + earlier.design().command());
    }
    Description description =
        earlier == null
            ? EqualLoad.of(given)
            : Resumption.of(
                earlier.design().description().has(Options.RATE) && !given.arms().isEmpty()
                    ? EqualLoad.of(given)
                    : given,
                earlier.design().description(),
                earlier.design().command());
    MetricChoice.check(description);
    ResolvedDescription resolved = ResolvedDescription.of(description);
    if (description.has(Options.OPS)) {
      throw new BadInputException("--ops is for a single load. Give an experiment a --duration.");
    }
    if (description.profiled() && MetricChoice.isCapacity(description)) {
      throw new BadInputException(
          "At its capacity each arm has another load, so --profile takes a --rate or a closed loop.");
    }
    if (description.arms().isEmpty()) {
      throw new BadInputException(
          "There is nothing to compare. Name at least one --setting; 'kerneltoll host' lists them.");
    }
    if (earlier == null) {
      ResultFolder.requireUnused(out);
    }
    try (Site site = equipment.site(description, resolved.arms(), progress::say)) {
      ScheduleChoice.requirePossible(resolved, site);
      Design design =
          earlier != null
              ? earlier.design()
              : Designer.design(resolved, ScheduleChoice.of(resolved, site), site.emulated());
      if (earlier != null) {
        HostCheck.requireSame(earlier.hosts(), hosts(site), resolved.uses(Setting.Applier.BOOT));
      }
      FolderLock lock = FolderLock.take(out);
      try (lock) {
        ResultFolder folder =
            earlier != null ? earlier : ResultFolder.create(out, design, hosts(site));
        design.notes().forEach(progress::say);
        if (earlier == null) {
          progress.say(Designer.forecast(resolved, design));
        }
        BootPlan.describe(design, resolved.arms()).forEach(progress::say);
        return new Runner(resolved, site, folder, progress, equipment).runAndReport();
      } catch (FileSystemException e) {
        if (e.getFile() == null
            || !Path.of(e.getFile()).toAbsolutePath().startsWith(out.toAbsolutePath())) {
          throw e;
        }
        throw new RunFailedException(
            "Cannot write the results to "
                + out
                + ": "
                + Objects.requireNonNullElse(e.getReason(), e.toString())
                + ". Make room there, then "
                + (ResultFolder.exists(out)
                    ? "keep the finished rounds and complete the run with: " + resumeCommand(out)
                    : "run it again."),
            e);
      }
    }
  }

  private static String resumeCommand(Path out) {
    return ShellWords.join(List.of("kerneltoll", "run", "--resume", "--out", out.toString()));
  }

  static Map<String, Host> hosts(Site site) throws IOException, InterruptedException {
    Map<String, Host> hosts =
        new LinkedHashMap<>(Map.of(site.remote() ? Metrics.SERVER : "local", site.host()));
    if (site.remote()) {
      hosts.put("loader", Host.read(LocalMachine.THIS));
    }
    return hosts;
  }

  private JudgedResult runAndReport() throws IOException, InterruptedException {
    try {
      for (int load = 0; load < resolved.loads().size(); load++) {
        run(load);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      boolean interrupted = Thread.interrupted();
      try {
        int kept = resolved.loads().stream().mapToInt(load -> folder.finished(load.label())).sum();
        if (kept > 0 && !(e instanceof PausedException)) {
          progress.say(
              "Finished rounds ("
                  + kept
                  + ") are kept. To complete the run: "
                  + resumeCommand(folder.path()));
        }
        report();
      } catch (IOException | RuntimeException second) {
        e.addSuppressed(second);
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
      throw e;
    }
    return report();
  }

  private JudgedResult report() throws IOException {
    JudgedResult result = folder.resultWithLogs();
    Reports.write(result, folder.path());
    return result;
  }

  private void run(int index) throws IOException, InterruptedException {
    WorkloadRun run =
        new WorkloadRun(
            resolved,
            resolved.loads().get(index),
            folder.design().workloads().get(index),
            site,
            progress,
            equipment);
    int done = folder.finished(run.load.label());
    if (run.design.rounds() != null && done >= run.design.rounds()) {
      return;
    }
    Rig rig = new Rig(run.load.label(), resolved.seed(), resolved.arms().size(), progress);
    boolean open = resolved.description().has(Options.PRECISION);
    Duration budget = Designer.budget(resolved.description()).dividedBy(resolved.loads().size());
    int later = resolved.loads().size() - index - 1;
    Schedule schedule = Schedule.parse(folder.design().schedule());
    // Fresh servers may overrun a budget, which shows only once a round has been timed.
    if (done == 0 && !open && run.design.rounds() == null && schedule == Schedule.CROSSOVER) {
      progress.expect(budget.multipliedBy(later + 1));
    }
    progress.doing("Starting " + resolved.targetName() + " for " + run.load.label());
    FolderLedger ledger = new FolderLedger(run, folder);
    try (run) {
      if (run.design.rate() == null) {
        findRate(run, ledger);
      }
      if (schedule == Schedule.CROSSOVER) {
        run.gapless = ScheduleChoice.gapless(resolved, site);
        run.pooled = ScheduleChoice.pooled(resolved, site);
      }
      if (done == 0 && folder.partial(run.load.label(), 1).isEmpty()) {
        run.pilot = new FocusingPilot(run, ledger);
      }
      rig.run(
          schedule == Schedule.SEQUENTIAL
              ? new Sequential(run, folder)
              : new Sliced(run, schedule == Schedule.CROSSOVER),
          new Rig.Length(done, open ? null : run.design.rounds(), budget, later),
          ledger);
    }
    ledger.finish();
    site.dropTemplate();
  }

  private void findRate(WorkloadRun run, FolderLedger ledger)
      throws IOException, InterruptedException {
    site.enter(resolved.baseline(), run.load.label(), 0);
    try (Station station = run.twin(resolved.baseline())) {
      station.activate(0);
      if (resolved.description().has(Options.FLEET)) {
        Focus.Change found = FleetRate.find(run, station);
        ledger.update(found.design(), found.note());
        return;
      }
      Rate asked = resolved.description().find(Options.RATE).orElseThrow();
      double capacity = Capacity.of(run, station);
      long rate = Math.max(1, Math.round(capacity * asked.share()));
      String note =
          "The baseline holds a p99 of "
              + Quantities.format(Capacity.objective(resolved.description()))
              + " up to "
              + Math.round(capacity)
              + " operations a second of "
              + run.load.label()
              + ", so "
              + asked
              + " is "
              + rate
              + ".";
      ledger.update(run.design.withRate((double) rate), note);
    }
  }
}
