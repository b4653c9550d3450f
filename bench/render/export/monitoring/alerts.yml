# Prometheus alert rules for `rowbench export --format prometheus`, with or without --summary.
# They suit a nightly run. docs/export.md describes them, and alerts_test.yml tests them.
groups:
  - name: rowbench
    rules:
      - alert: RowbenchRunFailed
        expr: rowbench_run_info{verdict="fail"} == 1
        labels: { severity: critical }
        annotations:
          summary: "Suite {{ $labels.suite }} on {{ $labels.host }} failed, stopped early or ran no case."

      - alert: RowbenchGpuFaulty
        expr: rowbench_gpu_findings{level="faulty"} > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.gpu_uuid }} on {{ $labels.host }} is faulty: {{ $labels.kind }}."

      - alert: RowbenchGpuFinding
        expr: rowbench_gpu_findings{level!="faulty"} > 0
        labels: { severity: warning }
        annotations:
          summary: "A GPU on {{ $labels.host }} has a finding: {{ $labels.level }}, {{ $labels.kind }}."

      - alert: RowbenchNoGpuCode
        expr: rowbench_run_info{verdict="cpu_only"} == 1
        labels: { severity: warning }
        annotations:
          summary: "Suite {{ $labels.suite }} on {{ $labels.host }} ran no GPU code."

      - alert: RowbenchCasesSkipped
        expr: rowbench_run_cases{status="skipped"} > 0
        labels: { severity: warning }
        annotations:
          summary: "Suite {{ $labels.suite }} on {{ $labels.host }} skipped {{ $value }} of its cases."

      # The collector serves a file for ever, so a job that has stopped still looks as it last did.
      - alert: RowbenchRunStale
        expr: time() - rowbench_run_timestamp_seconds > 2 * 86400
        labels: { severity: warning }
        annotations:
          summary: "Suite {{ $labels.suite }} has not run on {{ $labels.host }} for two days."

      - alert: RowbenchMetricsLost
        expr: |
          count by (instance) (last_over_time(rowbench_run_info[2d]))
            unless count by (instance) (rowbench_run_info)
          or absent(rowbench_run_info)
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "No rowbench metrics come from {{ or $labels.instance \"any exporter\" }}."

      - alert: RowbenchSlowMemory
        expr: |
          rowbench_ceiling_bytes_per_second{kind="copy"}
            / ignoring (kind) rowbench_ceiling_bytes_per_second{kind="theoretical"} < 0.7
        labels: { severity: warning }
        annotations:
          summary: "A copy on {{ $labels.host }} reaches {{ $value | humanizePercentage }} of the theoretical bandwidth."

      # Averaging drops the labels that change from run to run, such as a commit.
      - alert: RowbenchSlower
        expr: |
          avg by (instance, gpu_uuid, suite, primitive, impl) (rowbench_primitive_bytes_per_second)
            / quantile_over_time(0.5,
                avg by (instance, gpu_uuid, suite, primitive, impl) (rowbench_primitive_bytes_per_second)[14d:1h])
            < 0.9
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.impl }} {{ $labels.primitive }} runs at {{ $value | humanizePercentage }} of its usual rate."

      - alert: RowbenchFleetFinding
        expr: rowbench_fleet_finding == 1
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.host }} is {{ $labels.kind }} in {{ $labels.fleet }}."

      - alert: RowbenchReportUnreadable
        expr: rowbench_fleet_findings{kind="unreadable"} > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} of the files in {{ $labels.fleet }} cannot be read."
