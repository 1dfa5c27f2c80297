package io.kerneltoll.internal.setting.host;

import static java.util.Objects.requireNonNull;

import io.kerneltoll.BadInputException;
import io.kerneltoll.RunFailedException;
import io.kerneltoll.internal.base.host.Host;
import io.kerneltoll.internal.base.linux.Machine;
import io.kerneltoll.internal.base.linux.ThreadStatus;
import io.kerneltoll.internal.base.text.AtomicFiles;
import io.kerneltoll.internal.base.text.Json;
import io.kerneltoll.internal.setting.Settings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies host settings, and gets them undone.
 *
 * <p>Each change is on disk before it is made. The run that makes changes holds a lock, which the
 * kernel releases if it dies, so a journal without a lock is a crashed run's.
 */
public final class HostChanges implements AutoCloseable {
  private static final int FORMAT = 1;

  private final Machine machine;
  private final Path file;
  private final Map<String, Commands> own;
  private final List<Change> changes = new ArrayList<>();
  private @Nullable RandomAccessFile lock;

  private record Change(String key, String original, @Nullable Commands commands) {
    HostSetting setting() {
      return HostChanges.setting(key, commands);
    }
  }

  private record Journal(int format, String bootId, List<Change> changes) {}

  private HostChanges(Machine machine, Path stateFolder, Map<String, Commands> own) {
    this.machine = machine;
    this.file = journal(stateFolder);
    this.own = own;
  }

  /** The file that exists for as long as something is changed. */
  public static Path journal(Path stateFolder) {
    return stateFolder.resolve("host-changes.json");
  }

  /**
   * Undoes what a crashed run left, and changes nothing else.
   *
   * @param own the user's own settings, by name
   */
  public static HostChanges open(
      Machine machine, Path stateFolder, Map<String, Commands> own, Consumer<String> progress)
      throws IOException {
    HostChanges host = new HostChanges(machine, stateFolder, own);
    if (Files.exists(host.file) && host.tryLock()) {
      try (host) {
        host.adoptJournal();
        host.changes.forEach(
            change ->
                progress.accept(
                    "Undoing " + change.key() + ", which an earlier run left changed."));
      }
    }
    return host;
  }

  private static HostSetting setting(String key, @Nullable Commands commands) {
    return commands != null
        ? new OwnSetting(key, commands)
        : (HostSetting) Settings.find(key).orElseThrow();
  }

  /** Why a setting cannot be tried; empty if it can. */
  public Optional<String> unsupported(String key, String value) {
    if (own.containsKey(key)) {
      return Optional.empty();
    }
    boolean root = ThreadStatus.isRoot(machine);
    return setting(key, null)
        .unsupported(machine, key, value)
        .or(() -> root ? Optional.empty() : Optional.of("it needs root"));
  }

  /** A setting's state. */
  public String read(String key) throws IOException, InterruptedException {
    return setting(key, own.get(key)).read(machine, key);
  }

  /**
   * Undoes the earlier changes, then makes these and reads them back.
   *
   * @throws BadInputException if one does not take effect
   */
  public void switchTo(Map<String, String> values) throws IOException, InterruptedException {
    if (lock == null) {
      if (!tryLock()) {
        throw new BadInputException(
            "Another Kerneltoll is changing this machine's settings. Wait for it to end.");
      }
      adoptJournal();
    }
    undo();
    for (Map.Entry<String, String> each : values.entrySet()) {
      apply(each.getKey(), each.getValue());
    }
  }

  private void apply(String key, String value) throws IOException, InterruptedException {
    String before = read(key);
    // Of a pair that clears each other, the one in use is written back.
    String restored = before.equals("0") ? Sysctl.cleared(key).orElse(key) : key;
    changes.add(new Change(restored, restored.equals(key) ? before : read(restored), own.get(key)));
    save();
    try {
      setting(key, own.get(key)).write(machine, key, value);
    } catch (IOException e) {
      throw new BadInputException(
          key + "=" + value + " could not be applied: " + e.getMessage(), e);
    }
    String after = read(key);
    if (own.containsKey(key) && after.equals(before)) {
      // Undoing would switch off what was on before the run.
      changes.remove(changes.size() - 1);
      save();
      throw new BadInputException(
          key
              + " changed nothing: its verify command prints "
              + after
              + " before and after apply, so undo was not run. Start with it off, and make verify print the state.");
    }
    if (!own.containsKey(key) && !after.equals(value)) {
      throw new BadInputException(
          key + "=" + value + " did not take effect: it reads back as '" + after + "'.");
    }
  }

  /** Tries every change, latest first. Those that fail stay in the journal. */
  private void undo() throws IOException, InterruptedException {
    List<String> failures = new ArrayList<>();
    for (int i = changes.size() - 1; i >= 0; i--) {
      Change change = changes.get(i);
      try {
        restore(change);
        changes.remove(i);
      } catch (IOException e) {
        failures.add(
            change.key()
                + " could not be put back to "
                + change.original()
                + ": "
                + e.getMessage()
                + ".");
      }
    }
    save();
    if (!failures.isEmpty()) {
      throw new RunFailedException(
          String.join(" ", failures)
              + " The next start tries again; to stop that, delete "
              + file
              + ".");
    }
  }

  private void restore(Change change) throws IOException, InterruptedException {
    HostSetting setting = change.setting();
    // An apply command that stopped half way may have changed what verify does not show.
    if (change.commands() != null
        || !setting.read(machine, change.key()).equals(change.original())) {
      IOException failure = null;
      try {
        setting.write(machine, change.key(), change.original());
      } catch (IOException e) {
        failure = e;
      }
      String state = setting.read(machine, change.key());
      if (!state.equals(change.original())) {
        throw failure != null ? failure : new IOException("it reads back as " + state);
      }
    }
  }

  private void adoptJournal() throws IOException {
    if (!Files.exists(file)) {
      return;
    }
    Journal journal;
    try {
      journal = Json.parse(Files.readString(file), Journal.class);
      if (journal.format() != FORMAT || journal.changes() == null) {
        throw new IOException("format " + journal.format());
      }
    } catch (IOException e) {
      unlock();
      throw new RunFailedException(
          file
              + " lists changes to this machine, but is damaged or from a later Kerneltoll. Undo them and delete it.",
          e);
    }
    // A reboot has reset the kernel's own settings.
    journal.changes().stream()
        .filter(
            change -> change.commands() != null || Host.bootIdOf(machine).equals(journal.bootId()))
        .forEach(changes::add);
  }

  private void save() throws IOException {
    if (changes.isEmpty()) {
      Files.deleteIfExists(file);
    } else {
      AtomicFiles.write(file, Json.pretty(new Journal(FORMAT, Host.bootIdOf(machine), changes)));
    }
  }

  private boolean tryLock() throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    RandomAccessFile open =
        new RandomAccessFile(file.resolveSibling("host-changes.lock").toFile(), "rw");
    try {
      if (open.getChannel().tryLock() != null) {
        lock = open;
        return true;
      }
    } catch (OverlappingFileLockException e) {
      // Held by this very JVM.
    }
    open.close();
    return false;
  }

  private void unlock() throws IOException {
    if (lock != null) {
      lock.close();
      lock = null;
    }
  }

  /**
   * Undoes every change, even on a thread that has been interrupted.
   *
   * @throws RunFailedException if one could not be undone
   */
  @Override
  public void close() throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      while (lock != null) {
        try {
          undo();
          return;
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      changes.clear();
      unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
