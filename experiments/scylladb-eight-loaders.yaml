# Eight loaders write to one node, each to keys of its own. They are local processes unless
# --spark-master names a cluster. A system-call tax stands in for PTI.
format: 1
title: Writes from eight loaders, one node
target: embedded
workload: write
loaders: 8
concurrency: 256
duration: 2s
settings: [syscall-tax=1us]
rounds: 12
published:
  - source: ScyllaDB, The Cost of Avoiding a Meltdown (2018)
    experiment: One node, eight loaders, 20 minutes, 1 billion possible keys
    finding: 1,278,012,522 writes with PTI and 1,361,158,213 without, a cost of 6%
sizes:
  # Reboots the server: add --server-host and --allow-reboot.
  full:
    baseline: boot:pti=off
    settings: [boot:pti=on]
    parameters: {rows: 1000m}
    concurrency: 4096
    duration: 20m
    rounds: 4
