package io.kerneltoll.internal.base.linux;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fields of one thread's {@code status} file. */
public record ThreadStatus(long pid, long tid, Map<String, String> fields) {
  /** Every living thread of these processes. Threads that end meanwhile are left out. */
  public static List<ThreadStatus> of(Machine machine, List<Long> processes) {
    List<ThreadStatus> threads = new ArrayList<>();
    for (long pid : processes) {
      for (long tid : ids(machine, pid)) {
        read(machine, pid, tid).ifPresent(threads::add);
      }
    }
    return threads;
  }

  /** The thread ids of a process, its first thread first. */
  public static List<Long> ids(Machine machine, long pid) {
    return machine.list("/proc/" + pid + "/task").stream()
        .map(Long::valueOf)
        .sorted(Comparator.comparing(tid -> tid != pid))
        .toList();
  }

  /** One thread; empty if it has ended or is ending, which shows as having no memory. */
  public static Optional<ThreadStatus> read(Machine machine, long pid, long tid) {
    Map<String, String> fields = fields(machine, "/proc/" + pid + "/task/" + tid + "/status");
    return fields.containsKey("VmSize")
        ? Optional.of(new ThreadStatus(pid, tid, fields))
        : Optional.empty();
  }

  /** The calling thread's fields. */
  public static Map<String, String> own(Machine machine) {
    return fields(machine, "/proc/thread-self/status");
  }

  /** Whether the calling thread has root's user id. */
  public static boolean isRoot(Machine machine) {
    return new ThreadStatus(0, 0, own(machine)).effectiveUser() == 0;
  }

  /** The {@code name: value} lines of a kernel file. */
  public static Map<String, String> fields(Machine machine, String path) {
    return new Fields(machine.read(path).orElse(""));
  }

  /** Its name, cut to 15 characters by the kernel. */
  public String name() {
    return fields.getOrDefault("Name", "");
  }

  /**
   * Whether it runs user code. An io_uring worker is listed as a thread but never leaves the
   * kernel.
   */
  public boolean runsUserCode() {
    return !name().startsWith("iou-");
  }

  /** Its id in its own namespace. */
  public long innermostId() {
    String ids = fields.getOrDefault("NSpid", Long.toString(tid));
    return Long.parseLong(ids.substring(ids.lastIndexOf('\t') + 1));
  }

  /** The user whose rights it has. */
  public int effectiveUser() {
    return Integer.parseUnsignedInt(fields.getOrDefault("Uid", "0 0").split("\\s+", -1)[1]);
  }
}
