package io.kerneltoll.internal.base.counter;

import io.kerneltoll.internal.base.linux.Machine;
import io.kerneltoll.internal.base.linux.ThreadStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The time and the progress of the threads that do the work which a database has put off. */
final class BackgroundProbe implements Probe {
  /** By thread in Cassandra and the embedded server, and by process title in PostgreSQL. */
  private static final Pattern NAMES =
      Pattern.compile(
          "^(CompactionExec|Memtable|PerDiskMemtable|flush-|compact-)"
              + "|^postgres: (\\S+: )?(checkpointer|background writer|autovacuum worker)");

  /** In G1 and the parallel collector. */
  private static final String COLLECTOR = "GC Thread#0";

  /** A new thread has its parent's name for a moment, and ids come round again. */
  private static final long REMEMBER_NANOS = 500_000_000;

  /** Each process's threads of this kind. */
  private final Map<Long, Found> found = new ConcurrentHashMap<>();

  private record Found(List<Worker> workers, long nanos) {}

  /** A thread, by its folder in {@code /proc}. */
  private record Worker(String folder, boolean collects) {
    Map<String, Double> totals(Machine machine) {
      double cpu = ThreadProbe.cpuMicros(machine, folder);
      return collects
          ? Map.of(Counts.COLLECTING, cpu)
          : Map.of(
              Counts.BACKGROUND,
              cpu,
              Counts.BACKGROUND_BYTES,
              Double.valueOf(
                  ThreadStatus.fields(machine, folder + "io").getOrDefault("wchar", "0")));
    }
  }

  @Override
  public List<String> counters() {
    return List.of(Counts.BACKGROUND, Counts.BACKGROUND_BYTES);
  }

  @Override
  public Reading begin(Machine machine, List<Long> processes) {
    long now = System.nanoTime();
    found.values().removeIf(each -> now - each.nanos() > REMEMBER_NANOS);
    Map<Worker, Map<String, Double>> before = new HashMap<>();
    for (long pid : processes) {
      found
          .computeIfAbsent(pid, key -> new Found(workers(machine, key), now))
          .workers()
          .forEach(worker -> before.put(worker, worker.totals(machine)));
    }
    return later ->
        before.entrySet().stream()
            .map(each -> Counts.between(each.getValue(), each.getKey().totals(machine)))
            .reduce(Counts.NONE, Counts::plus)
            .values();
  }

  private static List<Worker> workers(Machine machine, long pid) {
    List<Worker> workers = new ArrayList<>();
    for (long tid : ThreadStatus.ids(machine, pid)) {
      String folder = "/proc/" + pid + "/task/" + tid + "/";
      String name = machine.read(folder + "comm").orElse("").strip();
      String title = name.equals("postgres") ? machine.read(folder + "cmdline").orElse("") : name;
      if (name.equals(COLLECTOR) || NAMES.matcher(title).find()) {
        workers.add(new Worker(folder, name.equals(COLLECTOR)));
      }
    }
    return workers;
  }
}
