# Five query types and indexed inserts; --size reindex rebuilds the index.
# A system-call tax stands in for PTI.
format: 1
title: Search
target: embedded
# One phase at a time can take a crossover, which is far sharper than fresh servers.
workloads:
  - {name: search, label: term, parameters: {phases: term}}
  - {name: search, label: boolean, parameters: {phases: boolean}}
  - {name: search, label: prefix, parameters: {phases: prefix}}
  - {name: search, label: phrase, parameters: {phases: phrase}}
  - {name: search, label: range, parameters: {phases: range}}
  - {name: search, label: insert-real-time, parameters: {phases: insert-real-time}}
  - {name: search, label: insert-near-real-time, parameters: {phases: insert-near-real-time}}
duration: 600ms
settings: [syscall-tax=1us]
rounds: 16
published:
  - source: DataStax, Impact of Meltdown Patches to DSE Performance (2018)
    experiment: Inserts with a real-time and a near-real-time index
    finding: PTI added 1-2% and 3-5% to latency
  - source: DataStax, Impact of Meltdown Patches to DSE Performance (2018)
    experiment: Reindexing 100-500 million rows
    finding: PTI cost 0-9%
  - source: DataStax, Impact of Meltdown Patches to DSE Performance (2018)
    experiment: Several query types
    finding: PTI's cost was negligible
sizes:
  reindex:
    workloads: [{name: search, label: reindex, parameters: {phases: reindex}}]
    rounds: 4
  # Reboots the server: add --server-host and --allow-reboot.
  full:
    baseline: boot:pti=off
    settings: [boot:pti=on]
    workloads: [search]
    parameters: {documents: 100m}
    duration: 5m
    rounds: 4
