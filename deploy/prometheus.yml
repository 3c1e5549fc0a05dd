# Scrapes each node of kubernetes.yml. The rules need a scrape at least every minute.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: cardhall
    # Outside Kubernetes: static_configs: [{ targets: ["node1:8000", "node2:8000"] }]
    dns_sd_configs:
      - names: [cardhall-nodes.default.svc.cluster.local]
        type: A
        port: 8000
