# Copy this folder to name a partition or an account, under `default-resources`.
executor: slurm
jobs: 64
# The most jobs that one model's work is split into.
set-scatter: {cpu: 16, gpu: 4}
max-threads: 4
default-resources: {mem_mb: 4000, runtime: 240}
set-resources:
  train: {mem_mb: 16000, runtime: 1440}
# Without these, the login node's own would limit the jobs in the queue.
cores: 256
resources: {gpu: 64, mem_mb: 100000000}
# Most stages take seconds, so the first look at the queue comes soon.
slurm-init-seconds-before-status-checks: 5
latency-wait: 60

# As in the default profile.
nolock: true
rerun-incomplete: true
rerun-triggers: [mtime]
scheduler: greedy
