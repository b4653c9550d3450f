# For `promtool test rules`. Each rule fires on a bad series and not on the good one beside it.
rule_files: [alerts.yml]
evaluation_interval: 1h

tests:
  - name: A failed suite is not hidden by one that passed
    interval: 1h
    input_series:
      - { series: 'rowbench_run_info{host="a", suite="quick", verdict="pass"}', values: "1" }
      - { series: 'rowbench_run_info{host="a", suite="standard", verdict="fail"}', values: "1" }
      - { series: 'rowbench_run_info{host="b", suite="quick", verdict="cpu_only"}', values: "1" }
      - { series: 'rowbench_run_cases{host="a", suite="quick", status="skipped"}', values: "0" }
      - { series: 'rowbench_run_cases{host="b", suite="quick", status="skipped"}', values: "238" }
      - { series: 'rowbench_run_cases{host="b", suite="quick", status="verified"}', values: "1" }
    alert_rule_test:
      - alertname: RowbenchRunFailed
        exp_alerts:
          - exp_labels: { severity: critical, host: a, suite: standard, verdict: fail }
            exp_annotations: { summary: "Suite standard on a failed, stopped early or ran no case." }
      - alertname: RowbenchNoGpuCode
        exp_alerts:
          - exp_labels: { severity: warning, host: b, suite: quick, verdict: cpu_only }
            exp_annotations: { summary: Suite quick on b ran no GPU code. }
      - alertname: RowbenchCasesSkipped
        exp_alerts:
          - exp_labels: { severity: warning, host: b, suite: quick, status: skipped }
            exp_annotations: { summary: Suite quick on b skipped 238 of its cases. }

  - name: A fault is critical, and any other finding a warning
    interval: 1h
    input_series:
      - { series: 'rowbench_gpu_findings{host="a", gpu_uuid="GPU-1", level="faulty", kind="xid"}', values: "1" }
      - { series: 'rowbench_gpu_findings{host="b", level="slow", kind="speed"}', values: "2" }
    alert_rule_test:
      - alertname: RowbenchGpuFaulty
        exp_alerts:
          - exp_labels: { severity: critical, host: a, gpu_uuid: GPU-1, level: faulty, kind: xid }
            exp_annotations: { summary: "GPU-1 on a is faulty: xid." }
      - alertname: RowbenchGpuFinding
        exp_alerts:
          - exp_labels: { severity: warning, host: b, level: slow, kind: speed }
            exp_annotations: { summary: "A GPU on b has a finding: slow, speed." }

  - name: A job stops, and a file vanishes
    interval: 1h
    input_series:
      - { series: 'rowbench_run_timestamp_seconds{host="a", suite="quick"}', values: 0+3600x50 }
      - { series: 'rowbench_run_timestamp_seconds{host="b", suite="quick"}', values: 0x50 }
      - { series: 'rowbench_run_info{instance="a"}', values: 1x50 }
      - { series: 'rowbench_run_info{instance="b"}', values: 1x10 }
    alert_rule_test:
      - { alertname: RowbenchRunStale, eval_time: 48h }
      - alertname: RowbenchRunStale
        eval_time: 49h
        exp_alerts:
          - exp_labels: { severity: warning, host: b, suite: quick }
            exp_annotations: { summary: Suite quick has not run on b for two days. }
      - { alertname: RowbenchMetricsLost, eval_time: 11h }
      - alertname: RowbenchMetricsLost
        eval_time: 12h
        exp_alerts:
          - exp_labels: { severity: warning, instance: b }
            exp_annotations: { summary: No rowbench metrics come from b. }

  - name: Nothing was ever exported
    alert_rule_test:
      - alertname: RowbenchMetricsLost
        eval_time: 1h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: No rowbench metrics come from any exporter. }

  - name: Slow memory, and a kernel that a new commit slowed
    interval: 1h
    input_series:
      - { series: 'rowbench_ceiling_bytes_per_second{host="a", kind="copy"}', values: "90" }
      - { series: 'rowbench_ceiling_bytes_per_second{host="a", kind="theoretical"}', values: "100" }
      - { series: 'rowbench_ceiling_bytes_per_second{host="b", kind="copy"}', values: "60" }
      - { series: 'rowbench_ceiling_bytes_per_second{host="b", kind="theoretical"}', values: "100" }
      - { series: 'rowbench_primitive_bytes_per_second{primitive="transform", impl="tuned"}', values: 100x23 95x5 }
      - { series: 'rowbench_primitive_bytes_per_second{primitive="scan", impl="tuned", label_commit="1"}', values: 100x23 }
      - { series: 'rowbench_primitive_bytes_per_second{primitive="scan", impl="tuned", label_commit="2"}', values: _x24 80x5 }
    alert_rule_test:
      - alertname: RowbenchSlowMemory
        exp_alerts:
          - exp_labels: { severity: warning, host: b }
            exp_annotations: { summary: A copy on b reaches 60% of the theoretical bandwidth. }
      - { alertname: RowbenchSlower, eval_time: 23h }
      - alertname: RowbenchSlower
        eval_time: 25h
        exp_alerts:
          - exp_labels: { severity: warning, primitive: scan, impl: tuned }
            exp_annotations: { summary: tuned scan runs at 80% of its usual rate. }

  - name: A fleet's findings
    interval: 1h
    input_series:
      - { series: 'rowbench_fleet_finding{fleet="east", host="a", kind="slow"}', values: "1" }
      - { series: 'rowbench_fleet_findings{fleet="east", kind="slow"}', values: "1" }
      - { series: 'rowbench_fleet_findings{fleet="east", kind="unreadable"}', values: "0" }
      - { series: 'rowbench_fleet_findings{fleet="west", kind="unreadable"}', values: "2" }
    alert_rule_test:
      - alertname: RowbenchFleetFinding
        exp_alerts:
          - exp_labels: { severity: warning, fleet: east, host: a, kind: slow }
            exp_annotations: { summary: a is slow in east. }
      - alertname: RowbenchReportUnreadable
        exp_alerts:
          - exp_labels: { severity: warning, fleet: west, kind: unreadable }
            exp_annotations: { summary: 2 of the files in west cannot be read. }
