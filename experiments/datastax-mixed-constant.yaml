# 90% writes and 50% writes, at a constant rate. A system-call tax stands in for PTI.
# The full size runs them as the study did: in turn after a load, and settled in between.
format: 1
title: Mixed reads and writes, at a constant rate
target: cassandra:local
target-options: {server.compaction_throughput: 0MiB/s}
workloads: [mixed-90-10, mixed-50-50]
rate: 2k
metric: p50Micros
settings: [syscall-tax=1us]
duration: 1600ms
rounds: 16
published:
  - source: DataStax, Impact of Meltdown Patches to DSE Performance (2018)
    experiment: Five nodes, replication factor 3, LOCAL_QUORUM, an hour a phase, at a constant rate
    finding: PTI added 1-3% to the median latency
sizes:
  # Reboots the server: add --server-host and --allow-reboot.
  full:
    baseline: boot:pti=off
    settings: [boot:pti=on]
    nodes: 5
    target-options: {replication: 3, consistency: LOCAL_QUORUM, server-heap: 8g}
    workloads: [load-then-mixed]
    parameters: {rows: 50m}
    rate: 15k
    warmup: 5m
    duration: 1h
    rounds: 4
