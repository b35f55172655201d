groups:
  - name: baton
    rules:
      - alert: BatonIsDown
        expr: absent(baton_outbox_size)
        for: 3m
        annotations: { summary: "No replica of Baton can be scraped." }
      - alert: BatonIsSheddingLoad
        expr: sum(rate(baton_shed_total[5m])) > 0
        for: 5m
        annotations: { summary: "Customers are being told to try again." }
      - alert: BatonTurnsAreSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(baton_turn_seconds_bucket[10m]))) > 30
        for: 10m
        annotations: { summary: "One reply in twenty takes over 30 seconds." }
      - alert: BatonModelIsFailing
        expr: sum(rate(baton_model_fallbacks_total[10m])) > 0.1 * sum(rate(baton_turn_seconds_count[10m]))
        for: 10m
        annotations: { summary: "The local engine is answering in place of the model." }
      - alert: BatonCannotDeliver
        expr: min_over_time(baton_outbox_size[15m]) > 0
        annotations: { summary: "Messages have been waiting to be sent for 15 minutes." }
      - alert: BatonKnowledgeIsStale
        expr: max(baton_sync_failed) == 1
        for: 1h
        annotations: { summary: "A source cannot be read. The Knowledge page says why." }
      - alert: BatonHasLostRedis
        expr: min(baton_redis_up) == 0
        for: 10m
        annotations: { summary: "Replicas are polling, and limiting rates each by itself." }
